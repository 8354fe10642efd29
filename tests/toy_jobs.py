"""Small jobs that worker processes can import."""

import torch
from accelerate import PartialState

from gistree.encoders.cache import VectorCache
from gistree.encoders.transformer import TransformerEncoder
from gistree.summarization.oracles import greedy_oracle
from gistree.training.fit import FitConfig, fit
from gistree.training.parallel import map_sharded

POINTS = list(torch.linspace(-1, 1, 21)[:, None])
TEXTS = [[f"tide {i} rises.", "salt " * i + "dries.", "the moon sets."] for i in range(5)]


class Line(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.Sequential(torch.nn.Linear(1, 8), torch.nn.Dropout(0.1), torch.nn.Linear(8, 1))

    def loss(self, x):
        return ((self.layers(x) - 3 * x) ** 2).mean()


def error(model):
    return model.loss(torch.stack(POINTS)).item()


def train(checkpoint=None, killed_at=None, validate=error, **settings):
    calls = []

    def mortal(model):
        calls.append(1)
        if len(calls) == killed_at:
            raise InterruptedError
        return validate(model)

    config = FitConfig(
        **{"epochs": 6, "patience": 9, "batch_size": 4, "learning_rate": 0.05, "mixed_precision": False} | settings
    )
    return fit(Line, POINTS, torch.stack, mortal, config, checkpoint=checkpoint)


def embed_and_label(folder, encoder):
    VectorCache(folder, TransformerEncoder(encoder)).fill(TEXTS)
    return map_sharded(lambda texts: list(greedy_oracle(texts, ["tide 3 dries salt"])), TEXTS)


def everything(folder, encoder):
    state = PartialState()
    labels = embed_and_label(folder, encoder)
    whole = train()
    try:
        train(folder / "checkpoint", killed_at=3)
    except InterruptedError:
        state.wait_for_everyone()
    return state.num_processes, labels, whole, train(folder / "checkpoint")
