"""Score tables for summaries: one row per paper first, then means with intervals. ROUGE is 0 to 100."""

from collections.abc import Callable, Iterable, Sequence

import pandas as pd

from gistree.document import Document
from gistree.statistics import estimate
from gistree.summarization import metrics

ROUGE = list(metrics.ROUGE_TYPES)
SENTENCE_WISE = [f"sentence_{name}" for name in metrics.SENTENCE_TYPES]
WEIGHTED = [f"weighted_{name}" for name in metrics.SENTENCE_TYPES]


def score_papers(
    references: Iterable[Sequence[str]], summaries: Iterable[Sequence[str]], weighted: bool = True
) -> pd.DataFrame:
    """Each summary's length and ROUGE scores. `weighted=False` leaves out the slowest variant."""
    variants: dict[str, Callable] = {"": metrics.rouge, "sentence_": metrics.sentence_rouge}
    if weighted:
        variants["weighted_"] = metrics.weighted_rouge
    rows = []
    for reference, summary in zip(references, summaries, strict=True):
        row: dict[str, float] = {"words": sum(len(s.split()) for s in summary), "sentences": len(summary)}
        for prefix, metric in variants.items():
            row |= {prefix + name: 100 * f1 for name, f1 in metric(reference, summary).items()}
        rows.append(row)
    return pd.DataFrame(rows)


def score_picks(documents: Sequence[Document], picks: Sequence[Sequence[int]], weighted: bool = True) -> pd.DataFrame:
    """`score_papers` for summaries given as sentence indices, with each paper's id and length."""
    about, references, summaries = [], [], []
    for document, indices in zip(documents, picks, strict=True):
        about.append({"id": document.id, "paper_sentences": len(document.sentences)})
        references.append(document.abstract)
        summaries.append([document.sentences[i] for i in indices])
    return pd.DataFrame(about).join(score_papers(references, summaries, weighted))


def aggregate(papers: pd.DataFrame) -> dict[str, float]:
    """One table row from per-paper rows: mean length, each score, then its 95% interval."""
    names = [name for name in [*ROUGE, *SENTENCE_WISE, *WEIGHTED, "tau"] if name in papers]
    estimates = {name: estimate(papers[name].dropna()) for name in names if papers[name].notna().any()}
    row = {name: float(papers[name].mean()) for name in ["words", "sentences", *names]}
    for name, (_, low, high) in estimates.items():
        row |= {f"{name}_low": low, f"{name}_high": high}
    return row | {"papers": len(papers)}
