"""Papers as padded tensors, read from disk as they are needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from gistree.corpora.store import DocumentStore
from gistree.document import Document
from gistree.encoders.cache import VectorCache


class Batch(NamedTuple):
    """Each field is (batch, sentence); `vectors` also has a dim axis. One paper lacks the batch axis."""

    vectors: Tensor
    mask: Tensor
    start: Tensor  # the first sentence of each sentence's section
    stop: Tensor  # one past its last
    rank: Tensor  # the sentence's place in the oracle summary, from 1; 0 if it is not there


def embed_sentences(cache: VectorCache, documents: Sequence[Document]) -> None:
    cache.fill(document.sentences for document in documents)


def example(document: Document, vectors: NDArray[Any], picks: Sequence[int] = ()) -> Batch:
    sizes = np.array([size for _, size in document.top_sections()])
    stop = np.repeat(sizes.cumsum(), sizes)
    rank = np.zeros(len(stop), np.int64)
    rank[list(picks)] = np.arange(len(picks)) + 1
    fields = np.array(vectors), np.ones(len(stop), bool), stop - np.repeat(sizes, sizes), stop, rank
    return Batch(*map(torch.from_numpy, fields))


def collate(examples: Sequence[Batch]) -> Batch:
    return Batch(*(pad_sequence(list(field), batch_first=True) for field in zip(*examples, strict=True)))


@dataclass(frozen=True)
class Examples(Sequence[Batch]):
    """Papers with their cached sentence vectors and, for training, their oracle sentences."""

    documents: DocumentStore
    cache: VectorCache
    picks: Sequence[Sequence[int]] = ()

    @property
    def lengths(self) -> list[int]:
        return self.documents.sizes["sentences"].tolist()

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, index: Any) -> Any:
        document = self.documents[index]
        return example(document, self.cache[document.sentences], self.picks[index] if self.picks else ())
