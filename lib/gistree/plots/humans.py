"""Figures of the human benchmark."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gistree.plots.style import BLUE, COLUMN, GREY, ORANGE, OURS, PAGE, styled

_COLOURS = {"Model": OURS, "Flat": GREY, "Alternating": GREY}


@styled()
def score_intervals(table: pd.DataFrame) -> Figure:
    """A panel for each `metric`, with each `system`'s `value` between `low` and `high`."""
    figure = Figure(figsize=(PAGE, 0.7 + 0.25 * table["system"].nunique()))
    panels = figure.subplots(1, table["metric"].nunique(), sharey=True)
    for axes, (metric, rows) in zip(panels, table.groupby("metric", sort=False), strict=True):
        colours = [_COLOURS.get(system, BLUE) for system in rows["system"]]
        axes.hlines(rows["system"], rows["low"], rows["high"], colours)
        axes.scatter(rows["value"], rows["system"], c=colours, clip_on=False, zorder=3)
        axes.update_datalim([(0, 0)])
        axes.set(xlim=(0, 1 if metric == "F1" else None), ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlabel(f"{metric} ({'higher' if metric == 'F1' else 'lower'} is better)", fontsize=7)
    return figure


@styled()
def skip_bars(table: pd.DataFrame) -> Figure:
    """Articles `outlined` and `skipped` for each range of `paragraphs`."""
    figure = Figure(figsize=(COLUMN, 2.1))
    axes = figure.subplots()
    axes.bar(table["paragraphs"], table["outlined"], color=BLUE, label="Outlined")
    bars = axes.bar(table["paragraphs"], table["skipped"], bottom=table["outlined"], color=ORANGE, label="Skipped")
    totals = table["outlined"] + table["skipped"]
    axes.bar_label(bars, [f"{share:.0%}" if share >= 0 else "" for share in table["skipped"] / totals], fontsize=7)
    axes.set(xlabel="Paragraphs in the article", ylabel="Rounds", ylim=(0, 1.15 * totals.max()))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    figure.legend(loc="outside upper center", ncols=2)
    return figure
