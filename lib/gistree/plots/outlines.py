"""Scores of outliners: the results table as a picture, curves over article size, and the perturbation study."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from gistree.plots import style
from gistree.plots.style import COLUMN, PAGE, styled

FAMILIES = {
    "flat": (style.GREY, "x"),
    "alternating": (style.BLACK, "+"),
    "greedy": (style.ORANGE, "s"),
    "mlp": (style.BLUE, "^"),
    "transformer": (style.GREEN, "D"),
    "ours": (style.OURS, "o"),
}
_NAMES = {"jpl": "JPL", "appl": "APPL", "elastic": "Elastic", "edit": "Edit", "f1": "Boundary F1", "pk": "Pk"}


def _axis_label(metric: str, gap: str = " ") -> str:
    return f"{_NAMES[metric]}{gap}({'higher' if metric == 'f1' else 'lower'} is better)"


@styled()
def score_panels(
    table: pd.DataFrame, label: str = "model", metrics: tuple[str, ...] = ("jpl", "appl", "edit", "f1", "pk")
) -> Figure:
    """A panel per metric and a row per `label`, coloured by `family`. A dotted line carries the flat outline down."""
    figure = Figure((PAGE, 0.6 + 0.17 * len(table)))
    panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for axes, metric in zip(panels, metrics, strict=True):
        for y, (_, row) in enumerate(table.iterrows()):
            colour, marker = FAMILIES[row["family"]]
            axes.hlines(y, row[f"{metric}_low"], row[f"{metric}_high"], colour)
            axes.plot(row[metric], y, marker, color=colour)
            if row["family"] == "flat":
                axes.axvline(row[metric], color=colour, linestyle=":", linewidth=0.8)
        axes.set_xlabel(_axis_label(metric, "\n"), fontsize=7)
        axes.grid(axis="y", color="0.93", linewidth=0.6)
        axes.set_axisbelow(True)
    panels[0].set(yticks=range(len(table)), yticklabels=table[label], ylim=(len(table) - 0.4, -0.6))
    return figure


@styled()
def jpl_curves(table: pd.DataFrame, xlabel: str) -> Figure:
    """A line per `model` over each `group` of articles, from `jpl`, `jpl_low`, `jpl_high` and `articles`."""
    figure = Figure((COLUMN, 3.1))
    axes = figure.subplots()
    models = table.groupby(["model", "family"], sort=False)
    for shift, ((model, family), rows) in zip(np.linspace(-0.16, 0.16, len(models)), models, strict=True):
        (colour, marker), x = FAMILIES[family], np.arange(len(rows)) + shift
        axes.vlines(x, rows["jpl_low"], rows["jpl_high"], colour, linewidth=0.7, alpha=0.6)
        axes.plot(x, rows["jpl"], marker=marker, color=colour, label=model)
    groups = table.drop_duplicates("group")
    axes.set_xticks(range(len(groups)), groups["group"] + "\n(" + groups["articles"].astype(str) + ")")
    axes.set(xlabel=f"{xlabel} (number of articles)", ylabel=_axis_label("jpl"), ylim=(0, None))
    figure.legend(loc="outside upper center")
    return figure


@styled()
def perturbation_curves(table: pd.DataFrame) -> Figure:
    """A panel per `metric`: its `median` between the quartiles `low` and `high` at each `step`."""
    figure = Figure((PAGE, 1.8))
    groups = table.groupby("metric", sort=False)
    for axes, (metric, rows) in zip(figure.subplots(1, len(groups)), groups, strict=True):
        axes.fill_between(rows["step"], rows["low"], rows["high"], color=style.BLUE, alpha=0.2, linewidth=0)
        axes.plot(rows["step"], rows["median"], "o-", color=style.BLUE)
        axes.set(title=f"{_NAMES[metric]}, ρ = {rows['spearman'].iloc[0]:.2f}", xlabel="Perturbations", ylim=(0, None))
        axes.locator_params("x", integer=True)
    figure.axes[0].set_ylabel("Distance from the first tree")
    return figure
