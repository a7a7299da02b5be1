#include <fmt/core.h>

#include <algorithm>

#include "paddock/report/html.h"
#include "paddock/report/report.h"
#include "paddock/text/uri.h"

namespace paddock::report {
namespace {

constexpr std::string_view kStyle =
#include "report.css.inc"
    ;
constexpr std::string_view kScript =
#include "report.js.inc"
    ;

std::string card_html(const Card& card) {
  return fmt::format(
      R"(<a class="card" href="{}" data-keywords="{}"><img src="{}" alt="" width="480" height="270" loading="lazy"><b>{}</b><span>{}</span>{}</a>)"
      "\n",
      uri_of(card.page), escaped(card.keywords), uri_of(card.picture), escaped(card.id), escaped(card.summary),
      card.warnings > 0 ? "<em>" + count_of(card.warnings, "warning") + "</em>" : "");
}

}  // namespace

std::vector<NamedBytes> make_index(std::string_view title, std::vector<Card> cards,
                                   std::span<const std::string> failures) {
  std::ranges::stable_sort(cards, std::greater(), &Card::has_collision);
  std::string body =
      fmt::format(R"(<header><h1>{}</h1><p id="count" role="status">{}</p>
<input id="search" type="search" placeholder="Search by name, class or texture" aria-label="Search" autofocus></header>
{}<div class="gallery">
)",
                  escaped(title), count_of(cards.size(), "scene"), list_section("Could not be read", failures));
  for (const Card& card : cards) body += card_html(card);
  return {{"index.html", html_page(title, "", body + "</div>\n")},
          {"report.css", {kStyle.begin(), kStyle.end()}},
          {"report.js", {kScript.begin(), kScript.end()}}};
}

}  // namespace paddock::report
