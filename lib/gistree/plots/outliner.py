"""Figures about our own outliner: other domains, the ablation and calibration."""

import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import beta

from gistree.plots.outlines import score_panels
from gistree.plots.style import BLUE, COLUMN, GREY, OURS, styled


@styled()
def score_rows(table: pd.DataFrame, label: str, flat: bool = False) -> Figure:
    """Our outliner's scores for each value of `label`. With `flat`, crosses mark the flat outline's JPL."""
    figure = score_panels(table.assign(family="ours"), label, ("jpl", "appl", "f1", "pk"))
    if flat:
        figure.set_figheight(figure.get_figheight() + 0.2)
        figure.axes[0].plot(table.flat_jpl, range(len(table)), "x", color=GREY, label="Flat outline")
        figure.axes[0].plot([], [], "o", color=OURS, label="Our outliner")
        figure.legend(loc="outside upper center", ncols=2)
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
