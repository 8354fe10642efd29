"""A text as the mean of its frozen word vectors (equation 1 of the summarization paper)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gistree.document import Document
from gistree.encoders.words import ParagraphWords, count_words
from gistree.errors import GistreeError
from gistree.files import atomic, digest, read_json, read_lines, write_json
from gistree.text import words


def download_vectors(name: str) -> Path:
    """The file of a gensim-data model such as `glove-wiki-gigaword-300`, fetched on first use."""
    import gensim.downloader

    try:
        return Path(gensim.downloader.load(name, return_path=True))
    except (OSError, ValueError) as error:
        raise GistreeError(
            f"{name!r} is neither a file nor a gensim-data model that could be fetched ({error}). "
            "Give the path of a file such as glove.6B.300d.txt."
        ) from error


@dataclass(frozen=True)
class WordVectorEncoder:
    """A folder of word vectors, which are memory-mapped. Unknown words are left out of the mean."""

    folder: Path

    @classmethod
    def train(cls, documents: Sequence[Document], folder: Path, dim: int = 100, epochs: int = 5, seed: int = 0) -> Self:
        """Fit word2vec's skip-gram on one thread, since more would make the result vary."""
        from gensim.models import Word2Vec

        model = Word2Vec(vector_size=dim, sg=1, alpha=0.05, sample=1e-4, min_count=3, workers=1, seed=seed)
        corpus = ParagraphWords(documents)
        count_words(model, corpus)
        model.train(corpus, total_examples=model.corpus_count, epochs=epochs)
        return cls._saved(model.wv, folder)

    @classmethod
    def from_text(cls, path: Path, folder: Path) -> Self:
        """Convert GloVe's text format, or word2vec's, which adds a header line."""
        from gensim.models import KeyedVectors

        first = next(read_lines(path), "").split()
        header = len(first) == 2 and all(map(str.isdigit, first))
        try:
            if len(first) < 2:
                raise ValueError("its first line has no numbers")
            return cls._saved(KeyedVectors.load_word2vec_format(str(path), no_header=not header), folder)
        except (ValueError, TypeError, EOFError) as error:
            raise GistreeError(
                f"{path} does not hold word vectors ({error}). Each line needs a word and then its numbers."
            ) from error

    @classmethod
    def _saved(cls, model: Any, folder: Path) -> Self:
        with atomic(folder / "vectors.npy") as scratch:
            np.save(scratch, model.vectors)
        write_json(model.index_to_key, folder / "words.json")
        return cls(folder)

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self.folder,)  # other processes map the table for themselves

    @cached_property
    def key(self) -> str:
        return digest(self.folder)

    @cached_property
    def _table(self) -> tuple[dict[str, int], NDArray[np.float32]]:
        rows = {word: i for i, word in enumerate(read_json(self.folder / "words.json"))}
        return rows, np.load(self.folder / "vectors.npy", "r")

    def encode(self, texts: Sequence[str]) -> NDArray[np.float16]:
        rows, vectors = self._table
        known = [[rows[word] for word in words(text) if word in rows] for text in texts]
        sizes = np.array([len(found) for found in known], int)
        shares = np.repeat(1 / sizes.clip(1), sizes).astype(vectors.dtype)
        layout = shares, [row for found in known for row in found], np.r_[0, sizes.cumsum()]
        return (sparse.csr_array(layout, (len(texts), len(vectors))) @ vectors).astype(np.float16)
