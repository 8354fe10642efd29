"""What the paper's decoders have in common: a batch gives scores, and scores give trees."""

from abc import ABC, abstractmethod

from torch import Tensor, nn

from gistree.outlining.batch import Batch, Layout
from gistree.tree import Outline


class Decoder(nn.Module, ABC):
    """`settings` holds the few numbers, such as thresholds, that are tuned on validation articles."""

    settings: Tensor

    def __init__(self, settings: Tensor, projection: nn.Module | None) -> None:
        super().__init__()
        self.register_buffer("settings", settings)
        self.projection = projection or nn.Identity()

    @abstractmethod
    def forward(self, batch: Batch) -> Tensor:
        """A row of scores for each paragraph."""

    @abstractmethod
    def decode(self, scores: Tensor, layout: Layout, settings: Tensor) -> list[Outline]:
        """A valid tree for each article, whatever the scores."""

    @abstractmethod
    def candidates(self, scores: Tensor) -> Tensor:
        """The values that random search may give to a setting."""
