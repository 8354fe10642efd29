"""Figures about our own outliner: other domains, the ablation and calibration."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import beta

from gistree.plots.style import BLUE, COLUMN, GREY, OURS, PAGE, styled

_AXES = {
    "jpl": "JPL (lower is better)",
    "appl": "APPL (lower is better)",
    "f1": "Boundary F1 (higher is better)",
    "pk": "Pk (lower is better)",
}


@styled()
def score_rows(table: pd.DataFrame, label: str, flat: bool = False) -> Figure:
    """One row for each value of `label` and one panel for each metric, with 95% intervals."""
    figure = Figure((PAGE, 0.75 + 0.2 * len(table)))
    panels = figure.subplots(1, len(_AXES), sharey=True)
    y = np.arange(len(table))
    for axes, (metric, title) in zip(panels, _AXES.items(), strict=True):
        axes.hlines(y, table[f"{metric}_low"], table[f"{metric}_high"], color=OURS)
        axes.plot(table[metric], y, "o", color=OURS, label="Our outliner")
        axes.set_xlabel(title.replace(" (", "\n("))
        axes.grid(axis="y", color="0.92", linewidth=0.6)
    panels[0].set(yticks=y, yticklabels=table[label], ylim=(len(table) - 0.5, -0.5))
    if flat:
        panels[0].plot(table.flat_jpl, y, "x", color=GREY, label="Flat outline")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


@styled()
def reliability_plot(table: pd.DataFrame) -> Figure:
    """`table` has a row per bin: confidence, observed and gaps. Bars are 95% Jeffreys intervals."""
    figure = Figure((COLUMN, 3.2))
    curve, counts = figure.subplots(2, sharex=True, height_ratios=[3, 1])
    hits = table.observed * table.gaps
    low, high = (beta.ppf(q, hits + 0.5, table.gaps - hits + 0.5) for q in (0.025, 0.975))
    curve.plot([0, 1], [0, 1], "--", color=GREY, label="Perfect calibration")
    curve.vlines(table.confidence, low, high, color=OURS)
    curve.plot(table.confidence, table.observed, "o-", color=OURS, label="Our outliner")
    curve.set(ylabel="Share that are true boundaries", xlim=(0, 1), ylim=(0, 1))
    curve.legend(loc="upper left")
    counts.bar(table.confidence, table.gaps, width=0.06, color=BLUE)
    counts.set(xlabel="Confidence that a gap is a boundary", ylabel="Gaps")
    return figure
