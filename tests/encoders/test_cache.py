import numpy as np

from gistree.encoders.cache import VectorCache


class Lengths:
    def __init__(self, key):
        self.key, self.seen = key, []

    def encode(self, texts):
        self.seen += texts
        return np.array([[len(text)] for text in texts])


def test_vectors_are_computed_once_for_each_text_and_encoder(tmp_path):
    first, again, other = Lengths("a"), Lengths("a"), Lengths("b")
    VectorCache(tmp_path, first).fill([["x", "yy"], ["zzz"]])
    vectors = VectorCache(tmp_path, again)[["x", "yy"]]
    assert isinstance(vectors, np.memmap)
    assert vectors.tolist() == [[1], [2]]
    assert VectorCache(tmp_path, again)[["xy", "y"]].tolist() == [[2], [1]]
    assert VectorCache(tmp_path, other)[["zzz"]].tolist() == [[3]]
    assert (again.seen, other.seen) == (["xy", "y"], ["zzz"])
