"""Word files, which mammoth turns into HTML by their styles."""

from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

import mammoth

from gistree.errors import GistreeError
from gistree.readers import html, limits
from gistree.readers.source import Block

_STYLES = {
    "h1.title:fresh": ["Title"],
    "div.abstract > h2": ["Abstract Title"],
    "div.abstract > p:fresh": ["Abstract"],
    "aside:fresh": [
        "Subtitle",
        "Author",
        "Date",
        "Caption",
        "Image Caption",
        "Table Caption",
        "Bibliography",
    ],
    "pre:separator('\\n')": ["Source Code", "Code", "Preformatted Text", "HTML Preformatted"],
    "nav": ["TOC Heading", "TOC 1", "TOC 2", "TOC 3", "TOC 4"],
}
_STYLE_MAP = "\n".join(f"p[style-name='{style}'] => {tag}" for tag in _STYLES for style in _STYLES[tag])
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def blocks(data: bytes, name: str) -> Iterator[Block]:
    if data.startswith(_OLE_SIGNATURE):
        raise GistreeError(f"{name} is encrypted, or an old .doc file. Save it as .docx without a password.")
    with ZipFile(BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        limits.check(name, sum(part.file_size for part in parts) // 2, "characters")
        if any(b"<!ENTITY" in archive.read(part) for part in parts):
            raise GistreeError(f"{name} declares XML entities, which Word never does. Save it again in Word.")
    converted = mammoth.convert_to_html(BytesIO(data), style_map=_STYLE_MAP, convert_image=lambda image: [])
    return html.blocks(f"<body>{converted.value}</body>", name)
