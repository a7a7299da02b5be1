#include "workbench/assets.h"

#include <fmt/core.h>

#include "paddock/report/html.h"
#include "paddock/report/site/site.h"

namespace paddock::workbench {
namespace {

constexpr std::string_view kPage =
#include "workbench.html.inc"
    ;
constexpr std::string_view kStyle =
#include "workbench.css.inc"
    ;
constexpr std::string_view kScript =
#include "workbench.js.inc"
    ;

}  // namespace

std::optional<Reply> find_asset(const std::string& path, const std::string& language) {
  constexpr const char* kJavaScript = "text/javascript; charset=utf-8";
  if (path.empty() || path == "index.html") return Reply{"text/html; charset=utf-8", to_bytes(kPage)};
  if (path == "report.js") return Reply{kJavaScript, to_bytes(report::built_scripts().page)};
  if (path == report::kViewerScript) return Reply{kJavaScript, to_bytes(report::built_scripts().viewer)};
  if (path == "workbench.js")
    return Reply{kJavaScript,
                 to_bytes(fmt::format("window.paddockLanguage = {};\n{}", ascii_json_line(language), kScript))};
  if (path != "report.css") return std::nullopt;
  return Reply{"text/css; charset=utf-8", to_bytes(fmt::format("{}{}", as_text(report::style_sheet()), kStyle))};
}

}  // namespace paddock::workbench
