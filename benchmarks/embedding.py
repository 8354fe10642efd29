"""Embed every sentence of a corpus with MiniLM."""

from collections.abc import Callable

from sentence_transformers import SentenceTransformer

from gistree.document import Document
from gistree.encoders.transformer import MINILM, TransformerEncoder


def contenders(documents: list[Document]) -> dict[str, Callable[[], object]]:
    sentences = [sentence for document in documents for sentence in document.sentences]
    peer = SentenceTransformer(MINILM)
    ours = TransformerEncoder(max_tokens=peer.max_seq_length)
    drift = (ours.encode(sentences[:200]) * peer.encode(sentences[:200])).sum(1)
    print(f"embedding: least cosine with the peer's vectors {drift.min():.4f}")
    return {"gistree": lambda: ours.encode(sentences), "sentence-transformers": lambda: peer.encode(sentences)}
