"""The summarizer as users call it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch

from gistree.devices import pick_device
from gistree.document import Document
from gistree.errors import GistreeError
from gistree.summarization.summarizer.decoding import DecodingConfig, arrange, select
from gistree.summarization.summarizer.features import make_batch
from gistree.summarization.summarizer.flaws import COSTS, find_flaws
from gistree.summarization.summarizer.grams import paper_grams
from gistree.summarization.summarizer.network import POSITIONS, Network, NetworkConfig
from gistree.training.saving import load_model, save_model

ORDERS = ("learned", "source", "confidence")
_BATCH_SENTENCES = {"cpu": 2000, "cuda": 50000}


class Selection(NamedTuple):
    """`indices` into `document.sentences`, in reading order; empty only if no sentence fits in `words`.

    Each sentence of the document has a `confidence`, its chance of being the best match of a sentence of the
    abstract, and a `position`, the place in the abstract that it resembles.
    """

    indices: tuple[int, ...]
    confidence: tuple[float, ...]
    position: tuple[float, ...] = ()


def _groups(documents: Iterable[Document], limit: int) -> Iterator[list[Document]]:
    """Runs of documents that hold at most `limit` sentences when padded."""
    group: list[Document] = []
    longest = 0
    for document in documents:
        if group and (len(group) + 1) * max(longest, len(document.sentences)) > limit:
            yield group
            group, longest = [], 0
        group.append(document)
        longest = max(longest, len(document.sentences))
    if group:
        yield group


@dataclass(frozen=True)
class Summarizer:
    network: Network
    decoding: DecodingConfig = field(default_factory=DecodingConfig)
    training_data: dict[str, int] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: str | Path | None = None, device: str | torch.device | None = None) -> Self:
        """The model saved in `folder`, or the shipped one."""
        config, tensors = load_model(folder, "summarizer")
        try:
            network = Network(NetworkConfig(**config["network"]))
            network.load_state_dict(tensors)
            decoding, data = DecodingConfig(**config["decoding"]), config["training_data"]
        except (KeyError, TypeError, RuntimeError) as error:
            raise GistreeError(
                f"The config.json and model.safetensors in {folder} do not belong together. Save the model again."
            ) from error
        return cls(network.to(pick_device(device)).eval(), decoding, data)

    def save(self, folder: str | Path) -> None:
        config = {
            "encoder": None,
            "training_data": self.training_data,
            "network": asdict(self.network.config),
            "decoding": asdict(self.decoding),
        }
        save_model(Path(folder), "summarizer", config, self.network.state_dict())

    def with_decoding(self, **changes: Any) -> Self:
        return replace(self, decoding=replace(self.decoding, **changes))

    def finetuned(
        self,
        train: Sequence[Document],
        validation: Sequence[Document],
        epochs: int = 3,
        seed: int = 0,
    ) -> "Summarizer":
        """A copy trained further, or unchanged if that does not help on `validation`."""
        from gistree.summarization.summarizer.training import finetune

        return finetune(self, train, validation, epochs, seed)

    @torch.no_grad()
    def predict(
        self,
        documents: Iterable[Document],
        words: int | None = None,
        sentences: int | None = None,
        order: str | None = None,
    ) -> list[Selection]:
        """At most `words` words, or exactly `sentences` sentences, or else as long as the model expects the
        abstract to be. `order` is one of `ORDERS`; by default, the one that won on validation."""
        order = self.decoding.order if order is None else order
        if order not in ORDERS:
            raise GistreeError(f"Unknown order {order!r}. Use one of {', '.join(ORDERS)}.")
        if words is not None and sentences is not None:
            raise GistreeError(f"Got both words={words} and sentences={sentences}. Give only one.")
        for name, value in (("words", words), ("sentences", sentences)):
            if value is not None and not (isinstance(value, int | np.integer) and value >= 1):
                raise GistreeError(f"{name} must be a whole number of at least 1, not {value!r}.")
        words, sentences = (None if value is None else min(int(value), 2**30) for value in (words, sentences))
        device, selections = self.network.papers.device, []
        background, papers = self.network.background.cpu().numpy(), int(self.network.papers)
        for group in _groups(documents, _BATCH_SENTENCES.get(device.type, 2000)):
            batch = make_batch(group, [paper_grams(each) for each in group], background, papers).to(device)
            flaws = np.concatenate([find_flaws(document.sentences) for document in group]) @ list(COSTS.values())
            sizes = torch.tensor([len(each.split()) for document in group for each in document.sentences])
            scores = self.network(batch)
            costs = torch.from_numpy(flaws).float().to(device)
            chosen = select(batch, scores, costs, sizes.to(device), self.decoding, words, sentences)
            table = torch.cat([scores.oracle[:, None], scores.positions], 1).sigmoid().cpu()
            for row, part in zip(
                chosen.cpu().numpy(), table.split([len(each.sentences) for each in group]), strict=True
            ):
                confidence, fit = part[:, 0].numpy(), part[:, 1:].numpy()
                picks = np.flatnonzero(row).tolist()
                if order == "learned":
                    picks = arrange(picks, fit)
                elif order == "confidence":
                    picks.sort(key=confidence.__getitem__, reverse=True)
                position = fit @ np.arange(POSITIONS) / fit.sum(1)
                selections.append(Selection(tuple(picks), tuple(confidence.tolist()), tuple(position.tolist())))
        return selections
