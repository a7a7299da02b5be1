#include "paddock/tree/layer.h"

namespace paddock {

void Layer::add(Entry entry, std::string label, std::function<Bytes()> make) {
  add_entry(std::move(entry));
  Content& file = files_.emplace_back();
  file.label = std::move(label);
  file.make = std::move(make);
}

void Layer::add(std::vector<std::string> path, std::string label, Bytes bytes) {
  add(Entry{std::move(path), bytes.size()}, std::move(label), nullptr);
  files_.back().bytes = std::move(bytes);
}

Bytes Layer::read(std::size_t index) const {
  Content& file = files_[index];
  const std::lock_guard lock(file.mutex);
  if (!file.bytes) file.bytes = file.make();
  return *file.bytes;
}

}  // namespace paddock
