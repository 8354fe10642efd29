"""The paper's four paragraph encoders (section 3.4), behind one interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence

from gistree.document import Document
from gistree.encoders.cache import Encoder, VectorCache
from gistree.outlining.batch import Batch, Layout
from gistree.text import words

Rows = tuple[NDArray[Any], list[int] | None]


class ParagraphEncoder(Protocol):
    """Gives a vector per paragraph and None, or the vectors of their parts and each paragraph's count."""

    def __call__(self, document: Document) -> Rows: ...


@dataclass(frozen=True)
class WholeParagraphs:
    """Each paragraph encoded as one text, as Doc2Vec does."""

    cache: VectorCache

    def fill(self, documents: Sequence[Document]) -> None:
        self.cache.fill(document.paragraph_texts for document in documents)

    def __call__(self, document: Document) -> Rows:
        return self.cache[document.paragraph_texts], None


@dataclass(frozen=True)
class Sentences:
    """Sentence vectors, averaged over each paragraph or left for a `Projection`."""

    cache: VectorCache
    averaged: bool = False

    def fill(self, documents: Sequence[Document]) -> None:
        self.cache.fill(document.sentences for document in documents)

    def __call__(self, document: Document) -> Rows:
        vectors = self.cache[document.sentences]
        counts = [len(paragraph) for paragraph in document.paragraphs]
        if not self.averaged:
            return vectors, counts
        means = torch.segment_reduce(torch.tensor(vectors).float(), "mean", lengths=torch.tensor(counts))
        return means.numpy(), None


@dataclass(frozen=True)
class Words:
    """The vectors of each paragraph's first `limit` words, left for a `Projection`."""

    encoder: Encoder
    limit: int

    def __call__(self, document: Document) -> Rows:
        tokens = [words(text)[: self.limit] or [""] for text in document.paragraph_texts]
        return self.encoder.encode([word for part in tokens for word in part]), list(map(len, tokens))


def collate(rows: Sequence[tuple[Document, Rows]]) -> Batch:
    """One batch of documents and what an encoder gave for them, scaled to unit length."""
    vectors = normalize(torch.from_numpy(np.concatenate([vectors for _, (vectors, _) in rows])).float())
    layout = Layout.of([len(document.paragraphs) for document, _ in rows])
    references = [document.tree for document, _ in rows]
    counts = torch.tensor([count for _, (_, part) in rows for count in part or ()])
    if not len(counts):
        return Batch(vectors, layout, references)
    indices = (counts.cumsum(0) - counts)[:, None] + torch.arange(int(counts.max()))
    packed = pack_padded_sequence(indices, counts, batch_first=True, enforce_sorted=False)
    return Batch(packed._replace(data=vectors[packed.data]), layout, references)


def width(encoder: ParagraphEncoder, document: Document) -> int:
    """The size of the vectors that `encoder` gives."""
    return encoder(document)[0].shape[1]


class Projection(nn.Module):
    """A one-layer BiLSTM whose two final states make the paragraph's vector."""

    def __init__(self, inputs: int, dim: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, dim // 2, bidirectional=True)

    def forward(self, parts: PackedSequence) -> Tensor:
        _, (final, _) = self.lstm(parts._replace(data=parts.data * self.lstm.input_size**0.5))
        return normalize(final.transpose(0, 1).flatten(1).float())
