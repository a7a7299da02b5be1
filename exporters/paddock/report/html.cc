#include "paddock/report/html.h"

#include <fmt/core.h>

#include "paddock/base/text.h"
#include "paddock/text/palette.h"

namespace paddock::report {

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    safe +=
        std::string_view("&<>\"'").find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("&#{};", int{c});
  }
  return safe;
}

std::string css_color(std::string_view name) {
  const Rgba color = legend_color(name);
  return fmt::format("#{:02x}{:02x}{:02x}", color[0], color[1], color[2]);
}

std::string chip(std::string_view name) {
  return fmt::format(R"(<span class="chip"><i style="background:{}"></i>{}</span>)", css_color(name), escaped(name));
}

std::string list_section(std::string_view title, std::span<const std::string> items) {
  std::string html;
  for (const std::string& item : items) html += fmt::format("<li>{}</li>\n", escaped(item));
  return html.empty() ? "" : fmt::format("<h2>{}</h2>\n<ul class=\"panel\">\n{}</ul>\n", title, html);
}

Bytes html_page(std::string_view title, std::string_view root, std::string_view body) {
  const std::string html = fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0} · Paddock</title>
<link rel="stylesheet" href="{1}report.css">
<script src="{1}report.js" defer></script>
</head>
<body>
<nav><a href="{1}index.html"><b>Paddock</b> All scenes</a></nav>
<main>
{2}</main>
<footer>Paddock {3}. The pictures show a game's own art, which belongs to its owner.</footer>
</body>
</html>
)",
                                       escaped(title), root, body, PADDOCK_VERSION);
  return {html.begin(), html.end()};
}

}  // namespace paddock::report
