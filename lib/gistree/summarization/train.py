"""Training the paper's networks (sections 5.1 and 5.3) and running them over papers."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from accelerate.utils import send_to_device
from numpy.typing import NDArray
from torch import nn

from gistree.errors import GistreeError
from gistree.summarization.batches import Examples, collate
from gistree.summarization.decoding import arrange, select
from gistree.summarization.metrics import kendall_tau, rouge
from gistree.summarization.networks import PositionDecoder, Scorer, ScorerConfig
from gistree.training.fit import FitConfig, fit

History = list[dict[str, float]]
_BATCH_SENTENCES = 8192
_SAMPLE_PAPERS = 200


@torch.no_grad()
def predict(model: nn.Module, papers: Examples) -> list[NDArray[np.float32]]:
    """A scorer's confidence, or a position decoder's position, for each sentence of each paper."""
    device, lengths = next(model.eval().parameters()).device, papers.lengths
    waiting = np.argsort(lengths)[::-1].tolist()
    outputs: dict[int, NDArray[np.float32]] = {}
    while waiting:
        size = max(1, _BATCH_SENTENCES // lengths[waiting[0]])
        members, waiting = waiting[:size], waiting[size:]
        batch = send_to_device(collate([papers[i] for i in members]), device)
        outputs.update(zip(members, model(batch).sigmoid().cpu().numpy(), strict=True))
    return [outputs[i][:length] for i, length in enumerate(lengths)]


def train_scorer(
    config: ScorerConfig,
    train: Examples,
    validation: Examples,
    fitting: FitConfig,
    checkpoint: Path | None = None,
) -> tuple[Scorer, History]:
    """Fit by weighted cross-entropy, and keep the epoch with the best validation ROUGE-1."""
    if not (positives := sum(map(len, train.picks))):
        raise GistreeError("No training paper shares a word with its abstract. Give another training split.")
    weight = max(sum(train.lengths) / positives - 1, 1.0)
    spread = range(0, len(train), -(-len(train) // _SAMPLE_PAPERS))
    sample = torch.cat([train[i].vectors for i in spread]).float()
    papers = list(validation.documents)

    def validate(model: Scorer) -> float:
        summaries = zip(papers, select(predict(model, validation), papers), strict=True)
        scores = [rouge(paper.abstract, [paper.sentences[i] for i in picks], ("rouge1",)) for paper, picks in summaries]
        return -100 * float(np.mean([score["rouge1"] for score in scores]))

    return fit(
        lambda: Scorer(config, sample, weight),
        train, collate, validate, fitting, lengths=train.lengths, checkpoint=checkpoint,
    )  # fmt: skip


def train_positions(
    scorer: Scorer, train: Examples, validation: Examples, fitting: FitConfig, checkpoint: Path | None = None
) -> tuple[PositionDecoder, History]:
    """Fit on ordered labels over a frozen copy of `scorer`; keep the best validation Kendall's tau."""

    def validate(model: PositionDecoder) -> float:
        orders = arrange(validation.picks, predict(model, validation))
        return -float(np.nan_to_num(list(map(kendall_tau, validation.picks, orders))).mean())

    return fit(
        lambda: PositionDecoder(deepcopy(scorer)),
        train, collate, validate, fitting, lengths=train.lengths, checkpoint=checkpoint,
    )  # fmt: skip
