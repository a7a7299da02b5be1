#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "paddock/render/rasteriser.h"

namespace paddock::play {

/// A thread for each core. They stay between frames, because a new thread is slow to reach a core of its own.
class Painters {
 public:
  using Paint = std::function<void(raster::Painter&)>;

  Painters();
  Painters(const Painters&) = delete;
  Painters& operator=(const Painters&) = delete;
  ~Painters();

  /// Returns when all have painted their rows.
  void paint(raster::Canvas& canvas, const Paint& paint);

 private:
  void help();
  /// Paints shares until none is left to begin.
  void work(std::unique_lock<std::mutex>& lock);

  const int shares_;
  std::mutex mutex_;
  std::condition_variable has_work_, is_done_;
  raster::Canvas* canvas_ = nullptr;
  const Paint* paint_ = nullptr;
  int waiting_ = 0, unfinished_ = 0;
  bool is_closing_ = false;
  std::vector<std::jthread> helpers_;
};

}  // namespace paddock::play
