"""Figures of summary scores. Models keep their colour in all of them."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, ScalarFormatter

from gistree.plots import style
from gistree.plots.style import COLUMN, PAGE, styled

_LOOKS = {
    "GRU-base": (style.SKY, "o"),
    "GRU-concat": (style.BLUE, "s"),
    "GRU-attentive": (style.GREEN, "^"),
    "Transformer": (style.PURPLE, "D"),
    "LexRank": (style.ORANGE, "v"),
    "Ours": (style.OURS, "P"),
}
_SOURCES = {"heading": "Section, by heading", "place": "Section, by place", "tenth": "Tenth of the paper"}
_SLANTED: dict = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
_ORDER_MARKERS = {"confidence": "x", "source": "o", "learned": "s"}


def _look(model: str) -> tuple[str, str]:
    other = (style.BLACK, "*") if "oracle" in model.lower() else (style.GREY, "X")
    return next((look for name, look in _LOOKS.items() if model.startswith(name)), other)


def metric_name(column: str) -> str:
    """`sentence_rouge1` as "Sentence-wise ROUGE-1"."""
    named = column.replace("sentence_", "Sentence-wise ").replace("weighted_", "Weighted ")
    return named.replace("rouge", "ROUGE-").replace("tau", "Kendall's τ")


def _interval(axes: Axes, row: pd.Series, column: str, y: float, color: str, marker: str) -> None:
    axes.plot([row[f"{column}_low"], row[f"{column}_high"]], [y, y], color=color)
    axes.plot(row[column], y, color=color, marker=marker)


def _rows(names: list[str], columns: list[str], height: float) -> tuple[Figure, list[Axes]]:
    figure = Figure((PAGE, 0.7 + height * len(names)))
    panels = list(figure.subplots(1, len(columns), sharey=True, squeeze=False)[0])
    panels[0].set(yticks=range(len(names)), yticklabels=names, ylim=(len(names) - 0.5, -0.5))
    for axes, column in zip(panels, columns, strict=True):
        axes.set_xlabel(f"{metric_name(column)} ↑")
        axes.grid(axis="x", linewidth=0.3)
    return figure, panels


@styled()
def score_intervals(table: pd.DataFrame, columns: list[str]) -> Figure:
    """A row per model and a panel per metric, with 95% intervals."""
    figure, panels = _rows(list(table.model), columns, 0.17)
    for axes, column in zip(panels, columns, strict=True):
        for y, (_, row) in enumerate(table.iterrows()):
            _interval(axes, row, column, y, *_look(row.model))
    return figure


@styled()
def order_intervals(table: pd.DataFrame, columns: list[str]) -> Figure:
    """As `score_intervals`, with one mark for each `order` of a model's sentences."""
    models = list(table.model.unique())
    figure, panels = _rows(models, columns, 0.34)
    for axes, column in zip(panels, columns, strict=True):
        for _, row in table.iterrows():
            y = models.index(row.model) + 0.26 * (list(_ORDER_MARKERS).index(row.order) - 1)
            _interval(axes, row, column, y, _look(row.model)[0], _ORDER_MARKERS[row.order])
    for order, marker in _ORDER_MARKERS.items():
        panels[0].plot([], color=style.BLACK, marker=marker, label=f"{order.capitalize()} order")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


@styled()
def sensitivity_bars(table: pd.DataFrame) -> Figure:
    """From `studies.order_sensitivity`."""
    figure = Figure((COLUMN, 2.7))
    axes = figure.subplots()
    for shift, color, (order, rows) in zip(
        (-0.2, 0.2), style.PALETTE, table.groupby("order", sort=False), strict=False
    ):
        errors = np.abs([rows["drop"] - rows.drop_low, rows.drop_high - rows["drop"]])
        places = np.arange(len(rows))
        axes.barh(places + shift, rows["drop"], 0.4, xerr=errors, color=color, label=str(order).capitalize())
    axes.set_yticks(places, rows.metric.map(metric_name))
    axes.set(xlabel="Score lost by reordering (%)", ylim=(len(rows) - 0.4, -0.6))
    figure.legend(loc="outside upper right", ncols=2)
    return figure


@styled()
def oracle_against_prediction(table: pd.DataFrame, model: str, metric: str) -> Figure:
    """Figure 2. `table` has each paper's `prediction` and `oracle` score."""
    table, color = table.sort_values("prediction"), _look(model)[0]
    figure = Figure((PAGE, 2.3))
    ranked, paired = figure.subplots(1, 2, width_ratios=(2.2, 1), sharey=True)
    places = np.arange(len(table)) + 1
    ranked.vlines(places, table.prediction, table.oracle, color="0.85", linewidth=0.6)
    ranked.plot(places, table.oracle, ".", color=style.BLACK, label="Greedy oracle")
    ranked.plot(places, table.prediction, color=color, label=model)
    ranked.set(xlabel="Papers, sorted by the prediction's score", ylabel=f"{metric_name(metric)} ↑")
    figure.legend(loc="outside upper center", ncols=2)
    paired.axline((0, 0), slope=1, color=style.GREY, linewidth=0.6, linestyle="--")
    paired.plot(table.prediction, table.oracle, ".", color=color)
    paired.set(xlabel=f"{model} {metric_name(metric)} ↑", ylabel="Oracle", xlim=ranked.get_ylim())
    if table.prediction.nunique() > 1 and table.oracle.nunique() > 1:
        paired.annotate(f"r = {table.prediction.corr(table.oracle):.2f}", (0.65, 0.06), xycoords="axes fraction")
    return figure


@styled()
def source_shares(table: pd.DataFrame) -> Figure:
    """From `studies.pick_sources`: bars for sections, lines for the tenths of a paper."""
    figure = Figure((PAGE, 2.5))
    groups, width = table.groupby("by", sort=False), 0.84 / table.model.nunique()
    for axes, (by, group) in zip(figure.subplots(1, len(groups), squeeze=False)[0], groups, strict=True):
        for i, (model, rows) in enumerate(group.groupby("model", sort=False)):
            (color, marker), places = _look(str(model)), np.arange(len(rows))
            if by == "tenth":
                axes.plot(places, rows.percent, color=color, marker=marker, label=model)
            else:
                axes.bar(places - 0.42 + (i + 0.5) * width, rows.percent, width, color=color)
        axes.set_xticks(places, rows.part.str.capitalize(), **(_SLANTED if by == "heading" else {}))
        axes.set(xlabel=_SOURCES[str(by)], ylim=(0, None))
    figure.axes[0].set_ylabel("Share of picks (%)")
    figure.align_xlabels()
    figure.legend(loc="outside upper center", ncols=4)
    return figure


@styled()
def length_curves(table: pd.DataFrame, metric: str) -> Figure:
    """From `studies.by_length`. Models are set slightly apart so that their intervals show."""
    figure = Figure((COLUMN, 3.1))
    axes = figure.subplots()
    for i, (model, rows) in enumerate(table.groupby("model", sort=False)):
        color, marker = _look(str(model))
        x = rows.paper_sentences * 1.015 ** (i - table.model.nunique() / 2)
        axes.vlines(x, rows.low, rows.high, color=color, linewidth=0.5)
        axes.plot(x, rows[metric], color=color, marker=marker, label=model)
    axes.set(xscale="log", xlabel="Paper length (sentences; median of each bin)", ylabel=f"{metric_name(metric)} ↑")
    axes.xaxis.set(major_formatter=ScalarFormatter(), minor_locator=NullLocator())
    axes.set_xticks(table.paper_sentences.round().unique())
    figure.legend(loc="outside upper center", ncols=3, columnspacing=1)
    return figure
