"""A workspace: a folder with `notebooks/`, and `data/` for everything that a run reads and writes."""

import os
import shutil
from pathlib import Path

from gistree.errors import GistreeError

VARIABLE = "GISTREE_WORKSPACE"
PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the notebooks and samples inside the package; a checkout has them beside lib/.
TEMPLATE = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent.parent
FIRST_STEP = "01_prepare_corpora.ipynb"


def find_workspace() -> Path:
    """The folder that the runner named, else the nearest one above with the notebooks, else this one."""
    here = Path.cwd()
    above = (folder for folder in (here, *here.parents) if (folder / "notebooks" / FIRST_STEP).exists())
    return Path(os.environ.get(VARIABLE) or next(above, here)).resolve()


def find_notebooks(workspace: Path) -> dict[str, Path]:
    """The workspace's numbered notebooks in order, or the packaged ones if it has none."""
    root = workspace if (workspace / "notebooks" / FIRST_STEP).exists() else TEMPLATE
    found = sorted((root / "notebooks").glob("[0-9][0-9]_*.ipynb"))
    return {path.stem: path for path in found if "-Copy" not in path.stem}


def locate(workspace: Path, name: str) -> Path:
    """A path from a config or parameter. The sample documents are found even outside a workspace."""
    path = workspace / Path(name).expanduser()
    packaged = Path(name).is_relative_to("data/samples") and not path.exists()
    return TEMPLATE / name if packaged else path


def initialise(workspace: Path) -> int:
    """Copy the notebooks and sample documents, keeping any that are there. Returns how many were copied."""
    sources = [*find_notebooks(TEMPLATE).values(), *(TEMPLATE / "data" / "samples").glob("*.*")]
    targets = {source: workspace / source.relative_to(TEMPLATE) for source in sources}
    missing = {source: target for source, target in targets.items() if not target.exists()}
    try:
        for source, target in missing.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    except OSError as error:
        raise GistreeError(f"Cannot make a workspace in {workspace}: {error.strerror}.") from error
    return len(missing)
