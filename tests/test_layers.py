import ast
import subprocess
import sys
from pathlib import Path

import gistree

PACKAGE = Path(gistree.__file__).parent
# A module imports only from its own group or a later line. Groups on one line stay apart.
LAYERS = [
    ["__main__ cli"],
    ["__init__ api display workbook annotate plots"],
    ["outlining", "summarization"],
    ["encoders", "training", "corpora readers"],
    ["document tree text statistics files chunks devices errors"],
]
PLACE = {name: (level, group) for level, layer in enumerate(LAYERS) for group in layer for name in group.split()}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "gistree" and name[1:] and name[1] in PLACE)


def test_imports_point_one_way():
    for path in PACKAGE.rglob("*.py"):
        level, group = PLACE[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
        for part in imported_parts(path):
            assert PLACE[part][0] > level or PLACE[part][1] == group, f"{path} imports gistree.{part}"


def test_light_entry_points_load_no_heavy_library():
    code = """
import contextlib, sys
import gistree, gistree.cli, gistree.outlining.metrics, gistree.summarization.metrics, gistree.workbook.runner
with contextlib.suppress(SystemExit):
    gistree.cli.main(["--help"])
sys.exit(", ".join({"torch", "transformers", "gensim", "nltk", "papermill"} & set(sys.modules)) or 0)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
