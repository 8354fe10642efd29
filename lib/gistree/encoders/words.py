"""A corpus in the form that gensim trains on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gistree.document import Document
from gistree.errors import GistreeError
from gistree.text import words


@dataclass(frozen=True)
class ParagraphWords:
    """The words of each paragraph, streamed afresh on every pass."""

    documents: Sequence[Document]

    def __iter__(self) -> Iterator[list[str]]:
        return (words(text) for document in self.documents for text in document.paragraph_texts)


def count_words(model: Any, corpus: Iterable[Any]) -> None:
    """Give a gensim model its vocabulary."""
    model.build_vocab(corpus)
    if not len(model.wv):
        raise GistreeError(f"No word occurs {model.min_count} times in the training split. Give it more documents.")
