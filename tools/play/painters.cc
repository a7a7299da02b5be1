#include "play/painters.h"

#include <algorithm>

namespace paddock::play {

Painters::Painters() : shares_(static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 16U))) {
  for (int i = 1; i < shares_; ++i) helpers_.emplace_back([this] { help(); });
}

Painters::~Painters() {
  const std::lock_guard lock(mutex_);
  is_closing_ = true;
  has_work_.notify_all();
}

void Painters::work(std::unique_lock<std::mutex>& lock) {
  while (waiting_ > 0) {
    raster::Painter painter(*canvas_, --waiting_, shares_);
    lock.unlock();
    (*paint_)(painter);
    lock.lock();
    if (--unfinished_ == 0) is_done_.notify_one();
  }
}

void Painters::help() {
  for (std::unique_lock lock(mutex_); !is_closing_; work(lock))
    has_work_.wait(lock, [&] { return waiting_ > 0 || is_closing_; });
}

void Painters::paint(raster::Canvas& canvas, const Paint& paint) {
  std::unique_lock lock(mutex_);
  canvas_ = &canvas;
  paint_ = &paint;
  waiting_ = unfinished_ = shares_;
  has_work_.notify_all();
  work(lock);
  is_done_.wait(lock, [&] { return unfinished_ == 0; });
}

}  // namespace paddock::play
