"""Vectors on disk, computed once and memory-mapped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gistree.chunks import chunked
from gistree.files import atomic, digest_of

_CHUNK_TEXTS = 4096


class Encoder(Protocol):
    """Anything that gives one row per text. `key` changes whenever the rows would."""

    @property
    def key(self) -> str: ...

    def encode(self, texts: Sequence[str]) -> NDArray[Any]: ...


@dataclass(frozen=True)
class VectorCache:
    """One `.npy` file for each group of texts, usually one document's, named by the texts and the encoder."""

    folder: Path
    encoder: Encoder

    def path(self, texts: Sequence[str]) -> Path:
        name = digest_of(list(texts))[:32]
        return self.folder / "vectors" / self.encoder.key[:16] / name[:2] / f"{name}.npy"

    def __getitem__(self, texts: Sequence[str]) -> NDArray[Any]:
        """The read-only (text, dim) array of one group, encoded now if it is missing."""
        path = self.path(texts)
        if not path.exists():
            self._store([texts])
        return np.load(path, mmap_mode="r")

    def fill(self, groups: Iterable[Sequence[str]]) -> None:
        """Encode the missing groups in bulk. Under accelerate, each process takes its share."""
        from accelerate import PartialState

        state = PartialState()
        share = islice(groups, state.process_index, None, state.num_processes)
        for missing in chunked((texts for texts in share if not self.path(texts).exists()), len, _CHUNK_TEXTS):
            self._store(missing)
        state.wait_for_everyone()

    def _store(self, groups: list[Sequence[str]]) -> None:
        vectors = self.encoder.encode([text for texts in groups for text in texts])
        stops = np.cumsum([len(texts) for texts in groups])
        for texts, stop in zip(groups, stops, strict=True):
            with atomic(self.path(texts)) as scratch:
                np.save(scratch, vectors[stop - len(texts) : stop])
