"""Training the summarizer on papers with abstracts."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from gistree.document import Document
from gistree.errors import GistreeError
from gistree.summarization.metrics import rouge
from gistree.summarization.oracles import exact_oracle, pair_scores
from gistree.summarization.summarizer.features import Batch, make_batch
from gistree.summarization.summarizer.grams import WORD_BUCKETS, PaperGrams, paper_grams
from gistree.summarization.summarizer.model import Summarizer
from gistree.summarization.summarizer.network import POSITIONS, Labels, Network, NetworkConfig
from gistree.training.fit import FitConfig, fit

History = list[dict[str, float]]
_LONGEST_ABSTRACT = 600  # words; longer ones in the arXiv corpus hold the whole paper
_VALIDATED = 400
_COMMON = 8  # papers that must hold a word for it to get an embedding


def _labels(paper: Document, grams: PaperGrams) -> tuple[np.ndarray, ...]:
    (words, pairs), (abstract, abstract_pairs) = grams.body, grams.abstract
    scores = pair_scores(paper.sentences, paper.abstract)
    oracle = np.zeros(len(paper.sentences), np.float32)
    oracle[exact_oracle(scores)] = 1
    places = np.zeros((len(words.key) + 1, len(scores)))  # the last row takes words that the body lacks
    places[words.find(abstract)[abstract.gram], abstract.sentence] = 1
    length = np.log1p([len(abstract.gram)], dtype=np.float32)
    counts = words.totals_in(abstract), pairs.totals_in(abstract_pairs)
    return *counts, _by_position(places[:-1]), length, oracle, _by_position(scores.T)


def _by_position(values: np.ndarray) -> np.ndarray:
    padded = np.full((len(values), POSITIONS), -1, np.float32)
    padded[:, : values.shape[1]] = values[:, :POSITIONS]
    return padded


def _degraded(paper: Document) -> Document:
    """Often without its title, headings or sections, as users' texts often are."""
    title, structure = torch.rand(2).tolist()
    paper = replace(paper, title="") if title < 0.5 else paper
    if structure < 0.5:
        return replace(paper, headings=(), outline=paper.outline if structure < 0.1 else None)
    return paper


def collate(papers: list[Document], background: np.ndarray, total: int, counted: bool) -> tuple[Batch, Labels]:
    papers = [_degraded(paper) for paper in papers]
    grams = [paper_grams(paper, abstract=True) for paper in papers]
    columns = zip(*map(_labels, papers, grams), strict=True)
    labels = Labels(*(torch.from_numpy(np.concatenate(column)) for column in columns))
    return make_batch(papers, grams, background, total, counted), labels


def usable(papers: Sequence[Document]) -> list[int]:
    """The indices of the papers that can be learned from."""
    sizes = (sum(len(sentence.split()) for sentence in paper.abstract) for paper in papers)
    return [index for index, size in enumerate(sizes) if 0 < size <= _LONGEST_ABSTRACT]


def untrained(counts: np.ndarray, papers: int, config: NetworkConfig, seed: int = 0) -> Summarizer:
    """A summarizer with random weights that knows `count_background` of its training papers."""
    torch.manual_seed(seed)
    network = Network(config)
    network.papers.fill_(papers)
    if config.background:
        network.background.copy_(torch.from_numpy(np.log1p(counts)))
    common = np.argsort(-counts[:WORD_BUCKETS, 0], kind="stable")[: config.vocabulary]
    common = common[counts[common, 0] >= _COMMON]
    network.word_ids[common] = torch.arange(1, len(common) + 1, dtype=torch.int32)
    return Summarizer(network)


def train(
    start: Summarizer,
    papers: Sequence[Document],
    validation: Sequence[Document],
    config: FitConfig,
    checkpoint: Path | None = None,
    counted: bool = True,
) -> tuple[Summarizer, History]:
    """Train a copy of `start`, keeping the epoch with the best mean of ROUGE-1 and ROUGE-2.

    `counted` says that `papers` are those of its background table; otherwise `start` itself competes too.
    """
    if not len(validation):
        raise GistreeError("There are no validation papers. Give some documents with abstracts.")
    checked = [validation[i] for i in range(0, len(validation), len(validation) // _VALIDATED + 1)]

    def validate(network: Network) -> float:
        selections = replace(start, network=network).predict(checked, order="source")
        scores = [
            rouge(paper.abstract, [paper.sentences[i] for i in selection.indices], ("rouge1", "rouge2"))
            for paper, selection in zip(checked, selections, strict=True)
        ]
        return -50 * float(np.mean([sum(score.values()) for score in scores]))

    background, total = start.network.background.cpu().numpy(), int(start.network.papers)
    batches = partial(collate, background=background, total=total, counted=counted)
    build = partial(deepcopy, start.network)
    network, history = fit(build, papers, batches, validate, config, checkpoint=checkpoint, keep_start=not counted)
    return replace(start, network=network), history


def finetune(
    start: Summarizer, papers: Sequence[Document], validation: Sequence[Document], epochs: int, seed: int
) -> Summarizer:
    papers, validation = ([each[i] for i in usable(each)] for each in (papers, validation))
    config = FitConfig(epochs, batch_size=4, learning_rate=1e-3, seed=seed, mixed_precision=False)
    tuned, _ = train(start, papers, validation, config, counted=False)
    tuned.network.to(start.network.papers.device)
    return replace(tuned, training_data=start.training_data | {"fine-tuning": len(papers)})
