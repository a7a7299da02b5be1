#include <algorithm>

#include "paddock/base/text.h"
#include "paddock/report/html.h"
#include "paddock/report/report.h"
#include "paddock/text/uri.h"

namespace paddock::report {
namespace {

Json card_of(const ListedPage& page) {
  Json card = Json::parse(as_text(page.card), nullptr, false);
  if (!card.is_object()) card = Json::object();
  Json terms{{"id", {page.id}}};
  if (card["terms"].is_object()) terms.update(card["terms"]);
  card.update({{"id", page.id},
               {"page", uri_of(page.path)},
               {"picture", uri_of(stem_of_page(page.path) + ".card.jpg")},
               {"terms", ascii_json_line(terms)}});
  return card;
}

}  // namespace

std::vector<NamedBytes> make_index(std::string_view title, std::vector<ListedPage> pages,
                                   std::span<const std::string> failures, const Scripts& scripts) {
  std::ranges::sort(pages, {}, &ListedPage::id);
  Json cards = Json::array(), others = Json::array();
  for (const ListedPage& page : pages) {
    Json card = card_of(page);
    (card["has_collision"] == true ? cards : others).push_back(std::move(card));
  }
  cards.insert(cards.end(), others.begin(), others.end());
  Json values{{"title", title}, {"count", count_of(pages.size(), "scene")}, {"cards", std::move(cards)}};
  if (!failures.empty()) values["failures"]["items"] = failures;
  std::vector<NamedBytes> files{{"index.html", render_page(Page::index, std::move(values))},
                                {"report.css", style_sheet()},
                                {"report.js", to_bytes(scripts.page)}};
  if (!scripts.viewer.empty()) files.push_back({std::string(kViewerScript), to_bytes(scripts.viewer)});
  return files;
}

}  // namespace paddock::report
