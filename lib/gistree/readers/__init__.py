"""People's own files as documents."""

from pathlib import Path

from gistree.document import Document
from gistree.files import reading
from gistree.readers import jats, markdown
from gistree.readers.source import build

SUFFIXES = (".md", ".markdown", ".xml", ".nxml")


def read(path: str | Path) -> Document:
    """The document in a file."""
    path = Path(path)
    with reading(path):
        if path.suffix.endswith("xml"):
            return build(str(path), jats.blocks(path.read_bytes())).document
        return build(str(path), markdown.blocks(path.read_text("utf-8-sig"))).document
