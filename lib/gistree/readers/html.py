"""HTML: Beautiful Soup finds the content, and markdownify hands it to the Markdown reader."""

from collections.abc import Iterator
from itertools import islice

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from gistree.readers import limits, markdown
from gistree.readers.source import WRITTEN, Block

_FURNITURE = """title, script, style, noscript, template, svg, iframe, button, select, nav, footer, [hidden],
    body > header:not(:has(h1.title)), [role=navigation], [role=banner], [role=contentinfo], #toc, .toc,
    .headerlink, .mw-editsection, annotation, sup.reference"""
_ASIDES = """aside, figcaption, caption, address, .caption, p.author, p.date, p.subtitle, .footnotes,
    #refs, li[id^=footnote-], math[display=block], .math.display"""


def blocks(text: str, name: str) -> Iterator[Block]:
    page = BeautifulSoup(text, "lxml")
    for tag in page.find_all():
        limits.check(name, len(list(islice(tag.parents, limits.NESTING + 1))), "levels of nesting")
    tab_title = " ".join(page.title.get_text().split()) if page.title else ""
    for tag in page.select(_FURNITURE):
        tag.extract()
    regions = (page.select(selector) for selector in ("main, [role=main]", "article"))
    content = next((found[0] for found in regions if len(found) == 1), page)
    for link in content.select(":is(h1, h2, h3, h4, h5, h6) a"):
        if link.get_text().strip() in ("#", "¶", "§"):
            link.extract()
    if not content.h1 and len(second := content.select("h2")) == 1 and not second[0].find_previous("h3"):
        second[0].name = "h1"  # the site's name took the first level
    if tab_title and not content.h1:
        yield Block("title", tab_title)
    for tag in content.select("h1.title")[:1]:
        yield Block("title", " ".join(tag.extract().get_text().split()))
    for tag in content.select("table:has(h1, h2, h3)"):  # a table that lays out the page
        for part in [tag, *tag.select("tr:has(h1, h2, h3), tr:has(h1, h2, h3) > td")]:
            part.name = "div"
    for tag in content.select("div.abstract, section.abstract")[:1]:
        if not tag.select("h1, h2, h3, h4, .abstract-title"):
            tag.insert(0, page.new_tag("h2", string="Abstract"))
        tag.append(page.new_tag("hr"))
    for tag in content.select(_ASIDES):
        tag.name = "aside"
    converter = _Converter(escape_misc=True, wrap=True, wrap_width=None, bullets="-")
    yield from markdown.blocks(converter.convert_soup(content), name)
    yield Block("title", tab_title, markdown=WRITTEN)


class _Converter(MarkdownConverter):
    def convert_aside(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{markdown.aside(el.get_text())}\n\n" if text.strip() else ""
