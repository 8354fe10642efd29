"""JATS XML, the format of PubMed Central and most journals."""

import html
from collections.abc import Iterator

from lxml import etree

from gistree.errors import GistreeError
from gistree.readers import markdown
from gistree.readers.source import Block

_FLOATS = ("fig", "table-wrap", "disp-formula", "supplementary-material", "boxed-text", "code", "preformat")


def blocks(data: bytes, name: str = "") -> Iterator[Block]:
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True))
    for entity in root.iter(etree.Entity):  # standard names such as &ndash; need no look-up
        entity.tail = html.unescape(entity.text) + (entity.tail or "")
    etree.strip_elements(root, "sub-article", "object-id", "tex-math", etree.Entity, etree.PI, with_tail=False)
    if (body := root.find(".//body")) is None:
        raise GistreeError(f"{name} is not a JATS article with a <body>. Download the full text.")
    yield Block("title", _text(root.find(".//front//article-title")))
    for abstract in (root.xpath(".//abstract[not(@abstract-type)]") or root.xpath(".//abstract"))[:1]:
        yield Block("label", "Abstract")
        yield from (Block("abstract", _text(p)) for p in abstract.xpath(".//p[not(ancestor::p)]"))
    yield from _section(body, 2)
    yield from (Block("aside", _text(part)) for part in root.xpath(".//back/*[not(ref)] | .//back/*/ref"))


def _section(section: etree._Element, level: int) -> Iterator[Block]:
    for child in section:
        if child.tag == "sec":
            yield Block("heading", _text(child.find("title")), level=level)
            yield from _section(child, level + 1)
        elif child.tag in ("p", "list", "disp-quote"):
            floats = [_text(inner) for inner in child.iter(*_FLOATS)]
            etree.strip_elements(child, *_FLOATS, with_tail=False)
            yield Block("text", "\n".join(map(_text, child.findall("list-item") or [child])))
            yield from (Block("aside", text) for text in floats)
        elif child.tag in ("code", "preformat"):
            yield markdown.code("".join(child.itertext()))
        elif child.tag not in ("title", "label"):
            yield Block("aside", _text(child))


def _text(element: etree._Element | None) -> str:
    if element is None:
        return ""
    for part in element.iterdescendants("p", "title", "label", "td", "th", "surname", "name"):
        part.tail = f" {part.tail or ''}"
    return " ".join("".join(element.itertext()).split())
