"""Documents as the network's input."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from gistree.corpora.store import DocumentStore
from gistree.document import Document
from gistree.encoders.cache import VectorCache
from gistree.encoders.transformer import TransformerEncoder
from gistree.outlining.outliner.cues import ParagraphCues
from gistree.outlining.outliner.network import HEADING_CLASSES, MAX_DEPTH, Batch
from gistree.outlining.outliner.views import ParagraphViews
from gistree.text import words
from gistree.training.parallel import map_sharded
from gistree.tree import Outline


class Example(NamedTuple):
    """`views` and `cues` are arrays, or the cache files that hold them."""

    views: Any
    cues: Any
    labels: NDArray[np.int16]
    outline: Outline | None = None


def _labels(document: Document) -> NDArray[np.int16]:
    """A heading's class is a hash of its first long word. It is a training target, never an input."""
    tree = document.tree.clipped(MAX_DEPTH)
    labels = np.zeros((len(tree), 4), np.int16)
    labels[:, 0], labels[:, 1] = tree.shared, tree.depths
    for (start, stop, depth), heading in zip(document.tree.sections(), document.headings, strict=False):
        word = next((word for word in words(heading) if len(word) > 3 and word.isalpha()), "")
        labels[start:stop, 2 + (depth > 1) :] = 1 + zlib.crc32(word[:6].encode()) % (HEADING_CLASSES - 1)
    return labels


def cached_examples(documents: Sequence[Document], encoder: TransformerEncoder, folder: Path) -> list[Example]:
    """Labelled examples whose vectors stay on disk."""
    views, cues = VectorCache(folder, ParagraphViews(encoder)), VectorCache(folder, ParagraphCues(encoder))
    views.fill(document.paragraph_texts for document in documents)

    def example(document: Document) -> Example:
        texts = document.paragraph_texts
        cues[texts]  # encodes this document on its own, which `fill` would not
        return Example(views.path(texts), cues.path(texts), _labels(document), document.tree)

    return map_sharded(example, documents)


def fresh_examples(documents: Sequence[Document], encoder: TransformerEncoder) -> list[Example]:
    """Unlabelled examples, in memory."""
    texts = [document.paragraph_texts for document in documents]
    views = ParagraphViews(encoder).encode([text for group in texts for text in group])
    parts = np.split(views, np.cumsum([len(group) for group in texts])[:-1])
    return [
        Example(part, ParagraphCues(encoder).encode(group), np.zeros((len(group), 4), np.int16))
        for part, group in zip(parts, texts, strict=True)
    ]


def collate(examples: Sequence[Example]) -> Batch:
    def load(array: Any) -> NDArray[Any]:
        return array if isinstance(array, np.ndarray) else np.load(array)

    def padded(arrays: Sequence[NDArray[Any]]) -> torch.Tensor:
        return pad_sequence([torch.from_numpy(array.copy()) for array in arrays], batch_first=True)

    cues = [load(example.cues) for example in examples]
    return Batch(
        padded([load(example.views) for example in examples]),
        **{name: padded([rows[name] for rows in cues]) for name in ("tokens", "length", "overlaps")},
        mask=padded([np.ones(len(rows), bool) for rows in cues]),
        labels=padded([example.labels for example in examples]).long(),
    )


def first_documents(documents: DocumentStore, paragraphs: int) -> DocumentStore:
    """The leading documents, up to the one that reaches `paragraphs` in all."""
    return documents[: int(np.searchsorted(documents.sizes["paragraphs"].cumsum(), paragraphs)) + 1]
