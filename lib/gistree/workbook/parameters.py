"""A notebook's parameters cell as its schema. papermill itself checks neither names nor types."""

import ast
import difflib
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gistree.errors import GistreeError
from gistree.files import read_json

_TYPES = {kind.__name__: kind for kind in (bool, int, float, str, list, dict)}


class Parameter(NamedTuple):
    type: str
    default: Any


def declared_in(notebook: Path) -> dict[str, Parameter]:
    """The `name: type = literal` lines of the cell tagged `parameters`."""
    try:
        cells = [cell for cell in read_json(notebook)["cells"] if "parameters" in cell["metadata"].get("tags", [])]
        lines: list[Any] = [line for cell in cells for line in ast.parse("".join(cell["source"])).body]
        return {line.target.id: Parameter(ast.unparse(line.annotation), ast.literal_eval(line.value)) for line in lines}
    except (AttributeError, KeyError, SyntaxError, ValueError) as error:
        raise GistreeError(
            f"{notebook} must be a notebook whose parameters cell holds only lines like `seed: int = 0`."
        ) from error


def _fits(value: Any, annotation: str) -> bool:
    outer, _, inner = annotation.removesuffix("]").partition("[")
    if outer == "list" and inner and isinstance(value, list):
        return all(_fits(item, inner) for item in value)
    return type(value) is _TYPES.get(outer, type(value)) or (outer == "float" and type(value) is int)


def check_names(names: Iterable[str], valid: Iterable[str], what: str = "parameter") -> None:
    valid = sorted(valid)
    for name in names:
        if name not in valid:
            hint = "".join(f" Did you mean {close!r}?" for close in difflib.get_close_matches(name, valid, 1))
            raise GistreeError(f"There is no {what} {name!r}.{hint} Valid ones: {', '.join(valid)}.")


def check(values: Mapping[str, Any], declared: Mapping[str, Parameter]) -> None:
    check_names(values, declared)
    for name, value in values.items():
        kind, default = declared[name]
        if not _fits(value, kind):
            raise GistreeError(f"Parameter {name!r} must be {kind}, such as {default!r}, not {value!r}.")
    if not re.fullmatch(r"\w[\w.-]*", values.get("run", "sample")):
        raise GistreeError(f"Parameter 'run' names a folder: use letters, digits and -, not {values['run']!r}.")


def from_text(text: str, parameter: Parameter) -> Any:
    """A value typed on the command line: as it stands for a string, otherwise JSON. `check` has the last word."""
    if parameter.type == "str":
        return text
    try:
        return json.loads(text.lower() if parameter.type == "bool" else text)
    except ValueError:
        return text
