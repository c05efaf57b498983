#include <fmt/format.h>

#include "core/base/text.h"
#include "report/document.h"
#include "report/mathml.h"

namespace boltzlab {
namespace {

constexpr std::string_view kStyle = R"(
body{font:16px/1.5 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:74rem;
  margin:0 auto;padding:1rem;overflow-wrap:break-word}
h1{font-size:1.6rem;line-height:1.2;margin:.2rem 0 .6rem}
h2{margin-top:2.5rem;border-bottom:1px solid #bbb}
h3{margin:1.8rem 0 .4rem;font-size:1.05rem}
p,figcaption{max-width:50rem}
a{color:#005a8f}
nav{margin-top:1.5rem}
nav a{display:inline-block;margin:0 1rem .3rem 0}
.scroll{overflow-x:auto;margin:1rem 0}
table{border-collapse:collapse;font-size:.88rem;font-variant-numeric:tabular-nums}
th,td{padding:.3rem .6rem;text-align:left;vertical-align:top;border-bottom:1px solid #ddd}
th{border-bottom:2px solid #888}
table:not(.prose) td{white-space:nowrap}
.badge{padding:.05rem .45rem;border-radius:.3rem;font-weight:600;white-space:nowrap}
.yes{background:#b5dcf5}.partly{background:#d5efe3}
.no{background:#f9d3b8}.mixed{background:#f7efa6}.open{background:#e6e6e6}
.checklist{display:grid;grid-template-columns:max-content 1fr;gap:.15rem .6rem;font-size:.88rem;
  max-width:60rem}
.checklist dd{margin:0}
details{margin:.4rem 0}
summary{cursor:pointer}
figure{margin:1.5rem 0}
.summaries{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(26rem,100%),1fr));
  gap:0 2.5rem}
@media(min-width:62rem){.summaries:has(section+section){grid-template-columns:4fr 3fr}}
.summaries h2{font-size:1.1rem;margin:.3rem 0}
.summaries p,.summaries dl{margin:.5rem 0;line-height:1.3}
.summaries .checklist{gap:.3rem .6rem;font-size:.94rem}
math{font-size:1.1em}
math[display=block]{overflow-x:auto;padding:.2rem 0}
.panels{display:grid;gap:.3rem;align-items:start;grid-template-columns:repeat(var(--columns),minmax(0,26rem))}
.panels img{width:100%;height:auto}
figcaption{font-size:.9rem;color:#444}
@media screen and (max-width:64rem){.panels{--columns:2!important}}
@media screen and (max-width:40rem){
  h1{font-size:1.2rem}
  .panels{--columns:1!important}
  .summaries section{display:contents}
  .summaries h2{font-size:1rem}
  .summaries p,h1~p{font-size:.85rem;line-height:1.35;margin:0 0 .3rem}
  .summaries dl{order:1}
  .summaries dl::before{content:attr(data-section);display:block;font-weight:600;margin:.4rem 0}
  .checklist{display:block}
  .checklist dd{margin-bottom:.4rem}
  .prose thead{display:none}
  .prose,.prose tbody,.prose tr,.prose td{display:block}
  .prose tr{padding:.5rem 0;border-bottom:1px solid #bbb}
  .prose td{border:0;padding:.1rem 0;overflow-wrap:anywhere}
  .prose td:empty{display:none}
  .prose td:not(:first-child)::before{content:attr(data-label) ": ";color:#666}
}
@media print{
  body{font-size:10pt;max-width:none;padding:0}
  nav{display:none}
  .scroll{overflow:visible}
  table{font-size:8pt}
  table:not(.prose) td{white-space:normal}
  figure,tr{break-inside:avoid}
  h2,h3{break-after:avoid}
  .badge{print-color-adjust:exact}
}
)";

// Percent-encoded, which for SVG is smaller than base 64.
std::string DataUrl(std::string_view svg) {
  std::string url = "data:image/svg+xml,";
  for (const char letter : svg) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte > '~' || std::string_view("\"#%&").find(letter) != std::string::npos) {
      url += fmt::format("%{:02X}", byte);
    } else {
      url += letter;
    }
  }
  return url;
}

std::string AsHtml(const Text& text) {
  std::string html = EscapeMarkup(text.text);
  if (!text.badge.empty()) {
    html = fmt::format(R"(<span class="badge {}">{}</span>)", EscapeMarkup(text.badge), html);
  }
  if (text.link.empty()) return html;
  const std::string target = text.link.find('#') == std::string::npos
                                 ? "#" + text.link
                                 : ReplaceAll(text.link, "#", ".html#");
  return fmt::format(R"(<a href="{}">{}</a>)", EscapeMarkup(target), html);
}

std::string IdAttribute(const std::string& id) {
  return id.empty() ? "" : " id=\"" + EscapeMarkup(id) + '"';
}

struct HtmlRenderer {
  bool has_figure_files;
  std::string section_title;

  std::string operator()(const Section& section) const {
    std::string html = fmt::format("<section id=\"{}\"><h2>{}</h2>\n", EscapeMarkup(section.id),
                                   EscapeMarkup(section.title));
    const HtmlRenderer inside{has_figure_files, section.title};
    for (const Block& block : section.blocks) html += std::visit(inside, block);
    return html + "</section>\n";
  }

  std::string operator()(const Checklist& list) const {
    // On a phone, a summary's list stands apart from its heading, and repeats it.
    std::string html =
        fmt::format("<dl class=\"checklist\" data-section=\"{}\">\n", EscapeMarkup(section_title));
    for (const auto& [label, text] : list.items) {
      html += fmt::format("<dt>{}</dt><dd>{}</dd>\n", AsHtml(label), AsHtml(text));
    }
    return html + "</dl>\n";
  }

  // A link to an element inside it opens it.
  std::string operator()(const Details& details) const {
    std::string html = fmt::format("<details><summary>{}</summary><div{}>\n",
                                   EscapeMarkup(details.title), IdAttribute(details.id));
    for (const auto& block : details.blocks) html += std::visit(*this, block);
    return html + "</div></details>\n";
  }

  std::string operator()(const Paragraph& paragraph) const {
    if (!paragraph.has_formulas) return "<p>" + EscapeMarkup(paragraph.text) + "</p>\n";
    const std::vector<std::string> parts = Split(paragraph.text, '$');
    const bool displayed = parts.size() == 3 && parts[0].empty() && parts[2].empty();
    std::string html = "<p>";
    for (size_t p = 0; p < parts.size(); ++p) {
      html += p % 2 == 0 ? EscapeMarkup(parts[p])
                         : fmt::format("<math display=\"{}\">{}</math>",
                                       displayed ? "block" : "inline", ToMathMl(parts[p]));
    }
    return html + "</p>\n";
  }

  std::string operator()(const Heading& heading) const {
    return fmt::format("<h3{}>{}</h3>\n", IdAttribute(heading.id), EscapeMarkup(heading.text));
  }

  std::string operator()(const Grid& grid) const {
    std::string html = fmt::format(R"(<div class="scroll"><table{}><thead><tr>)",
                                   grid.prose ? R"( class="prose")" : "");
    for (const std::string& name : grid.header) html += "<th>" + EscapeMarkup(name) + "</th>";
    html += "</tr></thead><tbody>\n";
    for (const std::vector<Text>& row : grid.rows) {
      html += "<tr>";
      for (size_t c = 0; c < row.size(); ++c) {
        html += grid.prose ? "<td data-label=\"" + EscapeMarkup(grid.header.at(c)) + "\">" : "<td>";
        html += AsHtml(row[c]) + "</td>";
      }
      html += "</tr>\n";
    }
    return html + "</tbody></table></div>\n";
  }

  std::string operator()(const Picture& picture) const {
    return fmt::format(
        "<figure><img style=\"width:56rem;max-width:100%\" alt=\"{0}\" src=\"{1}\">"
        "<figcaption>{0}</figcaption></figure>\n",
        EscapeMarkup(picture.caption), DataUrl(picture.svg));
  }

  std::string operator()(const Figure& figure) const {
    std::string html = fmt::format(R"(<figure id="{}"><div class="panels" style="--columns:{}">)",
                                   EscapeMarkup(figure.name), figure.columns);
    for (const Panel& panel : figure.panels) {
      html += fmt::format("\n<img alt=\"{}: {} against {}\" src=\"{}\">", EscapeMarkup(panel.title),
                          EscapeMarkup(panel.y.label), EscapeMarkup(panel.x.label),
                          DataUrl(DrawPanels({&panel, 1}, 1, kPanelWidth)));
    }
    html += "</div><figcaption>" + EscapeMarkup(figure.caption);
    if (has_figure_files) {
      html += fmt::format(
          R"( <a href="figures/{0}.dat">Data</a>, <a href="figures/{0}.gp">script</a>.)",
          EscapeMarkup(figure.name));
    }
    return html + "</figcaption></figure>\n";
  }
};

}  // namespace

std::string ToHtml(const Document& document) {
  std::string html = fmt::format(
      "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
      "<link rel=\"icon\" href=\"data:,\"><title>{0}</title>\n<style>{1}</style></head>\n"
      "<body><h1>{0}</h1>\n",
      EscapeMarkup(document.title), kStyle);
  const HtmlRenderer render{document.has_figure_files};
  for (const std::string& paragraph : document.lead) html += render(Paragraph{paragraph});
  if (!document.summaries.empty()) {
    html += "<div class=\"summaries\">";
    for (const Section& summary : document.summaries) html += render(summary);
    html += "</div>\n";
  }
  html += "<nav>";
  for (const Section& section : document.sections) {
    html += AsHtml({section.title, section.id, ""}) + "\n";
  }
  for (const Text& page : document.other_pages) html += "<b>" + AsHtml(page) + "</b>\n";
  html += "</nav>\n";
  for (const Section& section : document.sections) html += render(section);
  return html + "</body></html>\n";
}

}  // namespace boltzlab
