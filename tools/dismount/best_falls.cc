#include "dismount/best_falls.h"

#include <fmt/core.h>

#include <algorithm>

#include "paddock/io/hash.h"
#include "play/desktop.h"

namespace paddock::dismount {
namespace {

constexpr std::size_t kMostFalls = 5;

/// A figure that a mod has changed has scores of its own.
std::string key_of(const Figure& figure) {
  // Adding 0 turns -0 into 0, which would be printed differently.
  const auto three = [](dvec3 v) { return fmt::format("{:.4f} {:.4f} {:.4f} ", v.x + 0.0, v.y + 0.0, v.z + 0.0); };
  std::string all;
  for (const Part& part : figure.parts)
    all += fmt::format("{} {} {}{}", part.name, part.mass, three(part.size), three(part.start.position));
  for (const Link& link : figure.links) {
    all += fmt::format("{} {} {}{}", link.part1, link.part2, three(link.anchor),
                       three({link.low.value_or(0), link.high.value_or(0), link.axis ? 1 : 0}));
  }
  return "bests " + hex_of(fast_hash(text_bytes(all)));
}

void keep_the_best(std::vector<BestFall>& falls) {
  std::ranges::stable_sort(falls, std::greater(), &BestFall::score);
  const auto have_one_score = [](const BestFall& a, const BestFall& b) { return a.score == b.score; };
  falls.erase(std::unique(falls.begin(), falls.end(), have_one_score), falls.end());
  falls.resize(std::min(falls.size(), kMostFalls));
}

}  // namespace

Json json_of(const Figure& figure, const Push& push) {
  return {
      {"body", figure.parts[push.part].name}, {"heading", push.heading}, {"pitch", push.pitch}, {"meter", push.meter}};
}

std::vector<BestFall> falls_in(const Json& list, std::span<const Part> parts) {
  constexpr double kLargestScore = 1e12, kLargestAngle = 1000;
  std::vector<BestFall> falls;
  for (const Json& item : list) {
    const auto part = std::ranges::find(parts, saved_text(item, "body"), &Part::name);
    const std::optional<double> score = saved_number(item, "score", 0, kLargestScore),
                                heading = saved_number(item, "heading", -kLargestAngle, kLargestAngle),
                                pitch = saved_number(item, "pitch", -kLargestAngle, kLargestAngle),
                                meter = saved_number(item, "meter", 0, 1);
    if (part != parts.end() && score && heading && pitch && meter)
      falls.push_back({*score, {static_cast<std::size_t>(part - parts.begin()), *heading, *pitch, *meter}});
  }
  return falls;
}

BestFalls::BestFalls(const SavedFile& file, const Figure& figure) : file_(file), figure_(figure), key_(key_of(figure)) {
  read();
}

void BestFalls::read() {
  for (const BestFall& fall : falls_in(saved_list(file_.read(), key_.c_str()), figure_.parts)) falls_.push_back(fall);
  keep_the_best(falls_);
}

void BestFalls::add(const BestFall& fall) {
  if (fall.score <= 0) return;
  falls_.push_back(fall);
  // Another window may have added some.
  read();
  if (std::ranges::count(falls_, fall.score, &BestFall::score) == 0) return;

  Json list = Json::array();
  for (const BestFall& each : falls_) {
    list.push_back({{"score", each.score}});
    list.back().update(json_of(figure_, each.push));
  }
  play::save(file_, {{key_, list}});
}

}  // namespace paddock::dismount
