"""PDF, through PDFium. A PDF stores only placed letters, so structure is inferred from type and spacing."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

import pypdfium2 as pdfium

from gistree.errors import GistreeError
from gistree.readers import limits, markdown
from gistree.readers.source import SENTENCE_END, Block, is_prose

_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
_BOLD = re.compile(r"bold|black|demi|medi\b|medi(?!um)|bx|-b$", re.I)
_FIXED_WIDTH = re.compile(r"mono|courier|consol|cmtt|sftt|nimbusmon", re.I)
_NUMBERED = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d+)*)\.? ")
_BULLET = re.compile(r"[•◦▪\x88\uf0b7] ?")
_CONTENTS_LINE = re.compile(r"(?:\. ?){5}\s*\w+$")


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    face: str  # "bold" or "code" if the whole line is


def blocks(data: bytes, name: str) -> Iterator[Block]:
    try:
        file = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if "password" not in str(error):
            raise
        raise GistreeError(f"{name} is encrypted. Save a copy without the password.") from error
    with file:
        limits.check(name, len(file), "pages")
        lines = _without_margins([list(_lines(page.get_textpage())) for page in file])
    if not lines:
        raise GistreeError(f"{name} has no text layer. Run OCR on it first, for example with ocrmypdf.")
    return iter(_mended(list(_classified(_paragraphs(lines)))))


def _lines(page: pdfium.PdfTextPage) -> Iterator[_Line]:
    for match in re.finditer(rf"[^\s{_HYPHEN}][^\r\n{_HYPHEN}]*{_HYPHEN}?", page.get_text_range()):
        starts = [match.start() + word.start() for word in re.finditer(r"\S+", match[0])]
        end = match.start() + len(match[0].rstrip()) - 1
        letters = [pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, i) for i in [*starts, end]]
        if letters := [letter for letter in letters if letter >= 0]:
            sizes, faces, baselines = zip(*(_type(page, letter) for letter in letters), strict=True)
            left, right = page.get_charbox(letters[0])[0], page.get_charbox(letters[-1])[2]
            face = faces[0] if len(set(faces)) == 1 else ""
            yield _Line(" ".join(match[0].split()), left, right, mode(baselines), mode(sizes), face)


def _type(page: pdfium.PdfTextPage, letter: int) -> tuple[float, str, float]:
    """The size, face and baseline of one letter."""
    font, matrix = ctypes.create_string_buffer(128), pdfium.raw.FS_MATRIX()
    pdfium.raw.FPDFText_GetFontInfo(page, letter, font, len(font), None)
    pdfium.raw.FPDFText_GetMatrix(page, letter, matrix)
    size = pdfium.raw.FPDFText_GetFontSize(page, letter) * math.hypot(matrix.c, matrix.d)
    name = font.value.decode("latin-1")
    return (
        round(size * 2) / 2,
        "code" if _FIXED_WIDTH.search(name) else "bold" * bool(_BOLD.search(name)),
        matrix.f,
    )


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Drop page numbers, and lines that recur at one height at the start or end of pages."""

    def place(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text).strip(), round(line.baseline)

    edges = [{*page[:2], *page[-2:]} for page in pages]
    counts = Counter(place(line) for edge in edges for line in edge)
    return [
        line
        for page, edge in zip(pages, edges, strict=True)
        for line in page
        if line not in edge or not (line.text.isdigit() or (counts[place(line)] > 1 and line.face != "bold"))
    ]


def _paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    """A paragraph ends at a change of type, a gap, an indent, or a sentence that ends short of the margin."""
    drops = [round((a.baseline - b.baseline) / (a.size or 1), 1) for a, b in pairwise(lines)]
    spacing = mode([drop for drop in drops if 0.9 < drop < 3] or [1.2])
    paragraphs = [lines[:1]]
    for i, (before, line) in enumerate(pairwise(lines)):
        drop = (before.baseline - line.baseline) / (before.size or 1)
        widest = max(near.right - near.left for near in lines[max(0, i - 1) : i + 2])
        short = before.right - before.left < widest - 4 * line.size
        indented = any(0.7 < (line.left - near.left) / (line.size or 1) < 5 for near in lines[i : i + 3 : 2])
        finished = SENTENCE_END.search(before.text) and (short or indented) and before.face != "code"
        restyled = line.size != before.size or (line.face != before.face and not line.text[0].islower())
        if restyled or finished or drop > spacing + 0.25 or drop < -1 or _BULLET.match(line.text):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _classified(paragraphs: list[list[_Line]]) -> Iterator[Block]:
    """Large or bold type is a heading, ranked by its size and then its number. Small type is an aside."""
    sizes = Counter(line.size for lines in paragraphs for line in lines for _ in line.text.split())
    body, ranked = sizes.most_common(1)[0][0], sorted(sizes, reverse=True)
    typewritten = mode(line.face for lines in paragraphs for line in lines) == "code"
    later_sizes = {lines[0].size for lines in paragraphs[6:]}
    texts = [" ".join(line.text for line in lines) for lines in paragraphs]
    abstract = next((i for i, text in enumerate(texts[:30]) if re.match(r"(?i)abstract($|\s*[.:—])", text)), -1)
    for i, (text, lines) in enumerate(zip(texts, paragraphs, strict=True)):
        size, face = lines[0].size, lines[0].face
        stands_out = size > body * 1.08 or (face == "bold" and size >= body and not text.endswith("."))
        number = _NUMBERED.match(text)
        byline = i < 6 < len(texts) and size > body and not number and size not in later_sizes and i != abstract
        if i < 3 and size == ranked[0] > body and not number and i != abstract:
            yield Block("heading", text, level=1)
        elif i < abstract or byline or _CONTENTS_LINE.search(text) or not is_prose(text):
            yield Block("aside", text)
        elif stands_out and len(lines) <= 2 and i != abstract:
            yield Block("heading", text, level=2 + 3 * ranked.index(size) + (number[1].count(".") if number else 0))
        elif face == "code" and not typewritten:
            yield markdown.code("\n".join(line.text for line in lines))
        else:
            small = size < body * 0.95 and not (abstract >= 0 and i <= abstract + 1)
            tabular = sum(map(str.isalpha, text)) < len(text) / 2
            yield Block("aside" if small or tabular else "text", text)


def _mended(found: list[Block]) -> list[Block]:
    """Rejoin paragraphs cut by a page, column or float, items of one list, and hyphenated words."""
    known = {word for block in found for word in re.findall(r"\w+-\w+", block.text.lower())}

    def whole(cut: re.Match[str]) -> str:
        return cut[1] + "-" * (f"{cut[1]}-{cut[2]}".lower() in known or not cut[2].islower()) + cut[2]

    blocks: list[Block] = []
    last = None
    for block in found:
        before = "" if last is None or block.kind != "text" else blocks[last].text
        item = _BULLET.match(before) and _BULLET.match(block.text)
        if last is not None and (item or (before and block.text[0].islower() and not SENTENCE_END.search(before))):
            blocks[last] = Block("text", before + ("\n" if item else " ") + block.text)
        else:
            last = {"text": len(blocks), "aside": last}.get(block.kind)
            blocks.append(block)
    cut = re.compile(rf"\b(\w+){_HYPHEN} ?(\w+)")
    return [replace(b, text=_BULLET.sub("", cut.sub(whole, b.text).replace(_HYPHEN, "-"))) for b in blocks]
