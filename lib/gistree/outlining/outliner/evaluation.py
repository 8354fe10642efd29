"""Tables about a trained outliner: its scores, and how well its confidence is calibrated."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gistree.outlining.outliner.decoding import DecodingConfig
from gistree.outlining.outliner.scoring import Scored
from gistree.outlining.scores import aggregate, score_articles


def score_row(scored: Scored, decoding: DecodingConfig) -> dict[str, float]:
    return aggregate(score_articles(scored.references, [found.outline for found in scored.decode(decoding)]))


def reliability(parts: Sequence[Scored], decoding: DecodingConfig, bins: int = 10) -> pd.DataFrame:
    """For gaps binned by confidence: their number, mean confidence, and share of true boundaries."""
    confidence, truth = np.hstack([part.gap_outcomes(decoding) for part in parts])
    gaps = pd.DataFrame({"confidence": confidence, "observed": truth})
    groups = gaps.groupby(np.minimum(confidence * bins, bins - 1).astype(int))
    return groups.mean().assign(gaps=groups.size()).reset_index(drop=True)
