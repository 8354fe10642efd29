"""Plain text, whether it is hard-wrapped or not and whether blank lines part its paragraphs or not."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from gistree.readers import markdown
from gistree.readers.source import SENTENCE_END, Block

_MARKDOWN = re.compile(r"^(?:#{1,6} +\w.*\n *\n|```|~~~)|\A(?:---\n\w+:|#{1,6} )", re.M)
_WIDEST_WRAP = 160


def blocks(text: str, name: str) -> Iterator[Block]:
    if _MARKDOWN.search(text):
        yield from markdown.blocks(text, name)
        return
    chunks = [chunk.splitlines() for chunk in re.split(r"\n\s*\n", text.strip())]
    broken = [line.strip() for chunk in chunks for line in chunk[:-1]] or [""]
    few_blank_lines = len(chunks) <= 2
    closed = sum(bool(SENTENCE_END.search(line)) for line in broken) / len(broken)
    if median(map(len, broken)) > _WIDEST_WRAP or (few_blank_lines and closed > 0.6):
        chunks = [[line] for chunk in chunks for line in chunk]
    elif few_blank_lines:
        chunks = [paragraph for chunk in chunks for paragraph in _unwrapped(chunk)]
    for lines in chunks:
        if any(markdown.LIST_ITEM.match(line) for line in lines[:2]):
            yield from markdown.blocks("\n".join(lines), name)
        else:
            yield Block("text", " ".join(" ".join(lines).split()))


def _unwrapped(lines: list[str]) -> list[list[str]]:
    """A paragraph ends with a sentence, before an indent or where the next word would have fitted."""
    width = max(len(line.rstrip()) for line in lines)
    paragraphs = [lines[:1]]
    for before, line in pairwise(line.rstrip() for line in lines):
        room = len(before) + len("".join(line.split()[:1])) < width
        if SENTENCE_END.search(before) and (room or (line[:1].isspace() and not before[:1].isspace())):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs
