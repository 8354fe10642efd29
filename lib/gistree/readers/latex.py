"""LaTeX, through pylatexenc. Floats, formulas and listings are kept as code."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import MacroSpec

from gistree.errors import GistreeError
from gistree.files import read_lines
from gistree.readers import limits, markdown
from gistree.readers.source import Block

_LEVELS = {"part": 1, "chapter": 2, "section": 3, "subsection": 4, "subsubsection": 5}
_LISTS = ("itemize", "enumerate", "description")
_SET_APART = re.compile(
    "figure|table|tabular|longtable|wrap|algorithm|tikzpicture|thebibliography|equation|align|gather|"
    "multline|eqnarray|displaymath|verbatim|Shaded|comment|keyword|IEEEkeywords"
)
_LISTING = re.compile(r"(\\(?:begin|end))\{(?:lstlisting|minted|Verbatim)\}")
_INPUT = re.compile(r"^([^%\n]*?)\\(?:input|include)\{([^{}#]+)\}", re.M)
_SHORTHAND = re.compile(r"^\\(?:newcommand|def)\{?\\([a-zA-Z]+)\}?\{((?:[^{}#]|\{[^{}#]*\}){,80})\}", re.M)

_ARGUMENTS = dict.fromkeys([*_LEVELS, "title", "author", "paragraph"], "*[{")
_ARGUMENTS |= {"href": "{{", "hypertarget": "{"}
_SYNTAX = latexwalker.get_default_latex_context_db()
_SYNTAX.add_context_category("gistree", [MacroSpec(*pair) for pair in _ARGUMENTS.items()], prepend=True)
_MEANINGS = {
    **dict.fromkeys(["maketitle", "title", "author", "date", "thanks", "includegraphics"], ""),
    **dict.fromkeys(["cite", "citep", "citet", "ref", "eqref", "autoref", "cref", "Cref"], "[ref]"),
    **dict.fromkeys(["texttt", "textsf", "mbox", "url"], "%s"),
    **{"href": "%(2)s", "footnote": " (%(2)s)", "paragraph": "%(3)s ", "item": "\0"},
}
_WORDS = latex2text.get_default_latex_context_db()
_WORDS.add_context_category("gistree", [latex2text.MacroTextSpec(*m) for m in _MEANINGS.items()], prepend=True)
_to_text = latex2text.LatexNodes2Text(_WORDS).nodelist_to_text


def blocks(text: str, name: str) -> Iterator[Block]:
    preamble, _, body = text.rpartition(r"\begin{document}")
    body = _with_inputs(body.split(r"\end{document}")[0], name, {Path(name).resolve()})
    shorthands = {key: f"{{{value}}}" for key, value in _SHORTHAND.findall(preamble)}
    text = re.sub(r"\\([a-zA-Z]+)", lambda macro: shorthands.get(macro[1], macro[0]), preamble + "\0" + body)
    limits.check(name, len(text), "characters")
    text = _LISTING.sub(r"\1{verbatim}", text)
    walker = latexwalker.LatexWalker(text, latex_context=_SYNTAX)
    if title := re.search(r"^\s*(\\title)\s*[\[{]", text, re.M):
        yield Block("title", _argument(walker.get_latex_nodes(title.start(1), read_max_nodes=1)[0][0]))
    yield from _blocks(walker.get_latex_nodes(text.index("\0") + 1)[0])


def _with_inputs(text: str, name: str, seen: set[Path]) -> str:
    """Follow \\input and \\include, once each and only within the main file's folder."""
    folder = Path(name).parent.resolve()

    def included(match: re.Match[str]) -> str:
        path = (folder / (match[2] if Path(match[2]).suffix else f"{match[2]}.tex")).resolve()
        if not (path.is_relative_to(folder) and path.is_file()):
            raise GistreeError(f"{name} includes {match[2]}, which is not in its folder. Copy it there.")
        if path in seen:
            return match[1]
        seen.add(path)
        limits.check(name, sum(file.stat().st_size for file in seen), "characters")
        return match[1] + _with_inputs("".join(read_lines(path)), name, seen)

    return _INPUT.sub(included, text)


def _argument(macro: Any) -> str:
    return " ".join(_to_text(macro.nodeargd.argnlist[-1:]).split())


def _stands_alone(node: Any) -> bool:
    display = getattr(node, "displaytype", "") == "display"
    holds_heading = any(getattr(n, "macroname", "") in _LEVELS for n in [node, *getattr(node, "nodelist", [])])
    return display or holds_heading or hasattr(node, "environmentname")


def _blocks(nodes: list[Any]) -> Iterator[Block]:
    for alone, run in groupby(nodes, _stands_alone):
        if alone:
            yield from (block for node in run for block in _structure(node))
        else:
            paragraphs = re.split(r"\n\s*\n", _to_text(list(run)))
            yield from (Block("text", " ".join(text.split())) for text in paragraphs if text.strip())


def _structure(node: Any) -> Iterator[Block]:
    environment = getattr(node, "environmentname", "")
    if hasattr(node, "macroname"):
        yield Block("heading", _argument(node), level=_LEVELS[node.macroname])
    elif hasattr(node, "displaytype") or _SET_APART.match(environment):
        yield markdown.code(node.latex_verbatim(), "latex")
    elif environment == "abstract":
        yield Block("label", "Abstract")
        yield from (replace(b, kind="abstract") if b.kind == "text" else b for b in _blocks(node.nodelist))
    elif environment in _LISTS:
        items = (" ".join(item.split()) for item in _to_text(node.nodelist).split("\0"))
        yield Block("text", "\n".join(filter(None, items)))
    else:
        yield from _blocks(node.nodelist)
