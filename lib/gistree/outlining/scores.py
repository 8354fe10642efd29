"""Score tables for outlines: one row per article first, then means with intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gistree.outlining import metrics
from gistree.statistics import estimate, paired_p
from gistree.tree import Outline

METRICS = {
    "jpl": metrics.jpl,
    "appl": metrics.appl,
    "edit": metrics.edit,
    "pk": metrics.pk,
    "window_diff": metrics.window_diff,
}
LEVELS = (1, 2, 3)
_COUNTS = ["matched", "true", "found"]


def score_articles(references: Sequence[Outline], predictions: Sequence[Outline]) -> pd.DataFrame:
    """Each article's size, metrics and boundary counts, and the JPL of its flat outline."""
    rows = []
    for reference, predicted in zip(references, predictions, strict=True):
        row: dict[str, float] = {"paragraphs": len(reference), "depth": reference.height}
        row |= {name: metric(reference, predicted) for name, metric in METRICS.items()}
        row["elastic"] = (row["jpl"] + row["appl"]) / 2
        row["flat_jpl"] = metrics.jpl(reference, Outline.flat(len(reference)))
        for level in (None, *LEVELS):
            row |= zip(_count_columns(level), metrics.boundary_counts(reference, predicted, level), strict=True)
        rows.append(row)
    return pd.DataFrame(rows)


def _count_columns(level: int | None) -> list[str]:
    return [f"{name}_level{level}" if level else name for name in _COUNTS]


def aggregate(articles: pd.DataFrame) -> dict[str, float]:
    """One table row from `score_articles`: figures, 95% intervals and a paired test of JPL against flat."""
    estimates = {name: estimate(articles[name]) for name in [*METRICS, "elastic"]}
    for level in (None, *LEVELS):
        name = f"f1_level{level}" if level else "f1"
        estimates[name] = estimate(articles[_count_columns(level)], metrics.f1_of_counts)
    row = {name: estimates[name].value for name in ["jpl", "appl", "edit", "f1", "pk", *estimates]}
    for name, (_, low, high) in estimates.items():
        row |= {f"{name}_low": low, f"{name}_high": high}
    return row | {
        "flat_jpl": articles["flat_jpl"].mean(),
        "p_vs_flat": paired_p(articles["jpl"], articles["flat_jpl"]),
        "articles": len(articles),
    }


def jpl_by_group(articles: pd.DataFrame, column: str, groups: ArrayLike) -> pd.DataFrame:
    """Each `model`'s JPL within `groups` of rows, which are named by their range of `column`."""
    rows = []
    for _, members in articles.groupby(np.asarray(groups)):
        name = "–".join(map(str, sorted({members[column].min(), members[column].max()})))
        for (model, family), scored in members.groupby(["model", "family"], sort=False):
            rows.append([model, family, name, len(scored), *estimate(scored["jpl"])])
    return pd.DataFrame(rows, columns=["model", "family", "group", "articles", "jpl", "jpl_low", "jpl_high"])
