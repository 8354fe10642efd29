import numpy as np
import torch

from gistree.document import Document
from gistree.encoders.cache import VectorCache
from gistree.outlining.paragraphs import Projection, Sentences, WholeParagraphs, Words
from gistree.outlining.systems import batch_of

ARTICLE = Document("a", (("One two.", "Three."), ("...",), ("Four five six seven.",)))


class Lengths:
    key = "lengths"

    def encode(self, texts):
        return np.array([[len(text), 1] for text in texts], np.float16)


def test_each_encoder_gives_its_own_unit(tmp_path):
    cache = VectorCache(tmp_path, Lengths())
    encoders = [WholeParagraphs(cache), Sentences(cache, averaged=True), Sentences(cache), Words(Lengths(), 3)]
    assert [(vectors[:, 0].tolist(), counts) for vectors, counts in (encode(ARTICLE) for encode in encoders)] == [
        ([15, 3, 20], None),
        ([7, 3, 20], None),
        ([8, 6, 3, 20], [2, 1, 1]),
        ([3, 3, 5, 0, 4, 4, 3], [3, 1, 3]),
    ]


def test_a_projected_paragraph_depends_on_its_own_words_alone():
    projection, encoder = Projection(2, 6), Words(Lengths(), 9)
    parts = [Document("part", (paragraph,)) for paragraph in ARTICLE.paragraphs]
    alone = torch.cat([projection(batch_of(encoder, [part]).inputs) for part in parts])
    torch.testing.assert_close(projection(batch_of(encoder, [ARTICLE]).inputs), alone)
