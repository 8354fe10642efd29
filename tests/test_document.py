import json

import pytest

from gistree.document import Document, Heading
from gistree.errors import GistreeError

BLOCKS = [
    "Lead. More lead.",
    Heading(2, "Empty"),
    Heading(2, "Tides"),
    Heading(5, "Skipped levels"),
    "Spring.",
    " ",
    Heading(3, "Neap"),
    "Neap tides are small.",
    Heading(2, "Moon"),
    ("Kept. As one.",),
    Heading(2, "Trailing"),
]


def test_blocks_become_a_repaired_tree():
    document = Document.from_blocks("d", BLOCKS)
    assert document.outline.brackets() == "[x[[x][x]][x]]"
    assert document.headings == ("Tides", "Skipped levels", "Neap", "Moon")
    assert document.top_sections() == [("", 2), ("Tides", 2), ("Moon", 1)]


def test_a_text_without_headings_has_no_outline():
    document = Document.from_blocks("d", ["One.", "Two."])
    assert document.outline is None
    assert document.top_sections() == [("", 2)]


def test_rows_round_trip():
    document = Document.from_blocks("d", BLOCKS, "Title", ("An abstract.",))
    assert Document.from_row(json.loads(json.dumps(document.to_row()))) == document


def test_an_empty_document_is_refused_by_name():
    with pytest.raises(GistreeError, match="notes has no paragraphs"):
        Document.from_blocks("notes", [Heading(1, "Only a heading")])
