"""Our own outliner, whose trained weights ship with the package."""

from gistree.outlining.outliner.decoding import Prediction
from gistree.outlining.outliner.model import Outliner

__all__ = ["Outliner", "Prediction"]
