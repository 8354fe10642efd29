"""Paired changes in summary scores."""

from textwrap import fill

import pandas as pd
from matplotlib.figure import Figure

from gistree.plots.style import GREY, styled
from gistree.plots.summaries import metric_name, score_intervals


@styled()
def score_changes(table: pd.DataFrame, columns: list[str]) -> Figure:
    """A row per variant of our model. `table` holds each one's change from the model it is set `against`."""
    figure = score_intervals(table.assign(model="Ours"), columns)
    names = table.model + table.against.map(lambda name: "" if name == table.against.iloc[0] else "*")
    figure.axes[0].set_yticks(range(len(table)), names)
    for axes, column in zip(figure.axes, columns, strict=True):
        axes.axvline(0, color=GREY, linewidth=0.8, zorder=1)
        axes.set_xlabel(fill(f"Change in {metric_name(column)} ↑", 14, break_on_hyphens=False))
    if table.against.nunique() > 1:
        figure.supxlabel(f"* change from “{table.against.iloc[-1]}”", x=0.01, ha="left", fontsize=7)
    return figure
