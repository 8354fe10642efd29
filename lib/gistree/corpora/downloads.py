"""Fetching the full corpora and word vectors, with resume and checksums."""

import json
import logging
import shutil
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from gistree.errors import GistreeError
from gistree.files import digest

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Download:
    """One file. A zip is unpacked into a folder of its name. `gigabytes` is the disk that both need."""

    workspace: Path
    name: str
    url: str
    gigabytes: float = 0.0
    sha256: str = ""

    @classmethod
    def parse(cls, workspace: Path, name: str, table: Any) -> Self:
        try:
            return cls(workspace, name, **table)
        except TypeError as error:
            raise GistreeError(f"Download {name!r} takes url, and optionally gigabytes and sha256.") from error

    @property
    def path(self) -> Path:
        return self.workspace / self.name

    @property
    def result(self) -> Path:
        return self.workspace / self.name.removesuffix(".zip")

    def is_named_in(self, values: Any) -> bool:
        """Whether a parameter names the file, its folder, or something unpacked from it."""
        text, name = json.dumps(values, ensure_ascii=False), self.name.removesuffix(".zip")
        return any(mark in text for mark in (f'"{name}"', f'"{name}/', f'"{Path(name).parent.as_posix()}"'))


def fetch_all(downloads: Sequence[Download], dry_run: bool = False) -> None:
    pass
