"""From step probabilities to the outline of least expected cost, and a confidence for each boundary."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from gistree.outlining.outliner.network import MAX_DEPTH, allowed_steps
from gistree.outlining.viterbi import best_outlines, marginals, step_axes
from gistree.tree import Outline


class Prediction(NamedTuple):
    """`confidence[i]` is the probability of a boundary before paragraph i; 1 for the first."""

    outline: Outline
    confidence: tuple[float, ...]


@dataclass(frozen=True)
class DecodingConfig:
    """What a step costs beside its expected JPL error, and the Platt scaling of confidences."""

    depth: float = 0.12  # times the expected squared error of the depth
    boundary: float = 4.0  # times the expected error of marking a boundary, or not
    threshold: float = 0.4  # the probability at which marking one starts to pay
    top: float = 0.5  # the same for a top-level boundary, at even odds
    surprise: float = 0.05  # times the step's negative log-probability
    slope: float = 1.0
    intercept: float = 0.0


def boundary_probability(steps: Tensor) -> Tensor:
    """(batch, paragraph), from `marginals`."""
    _, shared, depth = step_axes(MAX_DEPTH + 1, steps.device)
    return (steps * (depth > shared)).sum((2, 3, 4))


def decode(
    log_steps: Tensor,
    lengths: list[int],
    config: DecodingConfig,
    sections: int | None = None,
    max_depth: int | None = None,
) -> list[Prediction]:
    """With `sections`, exactly that many top-level sections cover the whole text."""
    before, shared, depth = step_axes(MAX_DEPTH + 1, log_steps.device)
    steps = marginals(log_steps)

    def expected(values: Tensor) -> Tensor:
        return (steps * values).sum((2, 3, 4), keepdim=True)

    distance, opens = before + depth - 2 * shared, depth > shared
    top = opens & (shared == 0)
    costs = (distance - expected(distance)) ** 2
    costs += config.boundary * opens * (config.threshold - expected(opens))
    costs += config.top * top * (0.5 - expected(top))
    costs[:, 0] = 0  # no gap lies before the first paragraph
    costs += config.depth * (depth - expected(depth)) ** 2 - config.surprise * log_steps
    allowed = allowed_steps(log_steps.device) & (depth >= bool(sections)) & (depth <= (max_depth or MAX_DEPTH))
    outlines = best_outlines(-costs.masked_fill(~allowed, torch.inf), lengths, sections)

    confidence = (config.slope * boundary_probability(steps).logit(1e-6) + config.intercept).sigmoid()
    confidence[:, 0] = 1
    rows = confidence.tolist()
    return [Prediction(outline, tuple(row[: len(outline)])) for outline, row in zip(outlines, rows, strict=True)]
