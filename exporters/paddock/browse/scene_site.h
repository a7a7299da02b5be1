#pragma once

#include <deque>

#include "paddock/pipeline/session.h"
#include "paddock/report/report.h"

namespace paddock {

/// The report's pages of some scenes, each made when it is asked for. Any thread may ask, and all throws Error.
class SceneSite {
 public:
  /// The first two must outlive it. Each page also runs `script`, which is a path from the site's top.
  SceneSite(Session& session, std::span<const SceneRef> scenes, std::string script);

  const std::string& page_of(std::size_t scene) const { return paths_.at(scene); }
  /// The scene to whose page a file belongs, if any.
  std::optional<std::size_t> scene_of(std::string path) const;

  /// By its path in a report. A texture is there once a page that shows it has been asked for.
  Bytes file(const std::string& path);
  /// A small JPEG, for which no page is made.
  Bytes card(std::size_t scene);

 private:
  using PagePtr = std::shared_ptr<const report::ScenePage>;

  PagePtr page(std::size_t scene);

  Session& session_;
  std::span<const SceneRef> scenes_;
  std::string script_;
  std::vector<std::string> paths_;
  std::map<std::string, std::size_t> by_stem_;
  ImageStore page_images_, card_images_;
  /// One page and one card are drawn at a time, which bounds the memory. A page never waits for the cards.
  std::mutex page_mutex_, card_mutex_, recent_mutex_;
  std::deque<std::pair<std::size_t, PagePtr>> recent_;
  std::map<std::size_t, Bytes> cards_;
};

}  // namespace paddock
