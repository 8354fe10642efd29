"""A frozen Hugging Face encoder, by Hub name or folder."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import normalize

from gistree.devices import fast_dtype, pick_device
from gistree.errors import GistreeError
from gistree.files import digest, digest_of

log = logging.getLogger(__name__)
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_PAD_TO = 4
_BATCH_TOKENS = {"cpu": 2048, "cuda": 65536}


def _pretrained(loader: Any, name: str, **options: Any) -> Any:
    """Load without asking the Hub when the files are already here."""
    for local in (True, False):
        if not local and not Path(name).is_absolute():
            log.info("Downloading %s, once.", name)
        try:
            return loader.from_pretrained(name, local_files_only=local, **options)
        except (OSError, ValueError) as error:
            cause = error
    raise GistreeError(
        f"Cannot load the encoder {name!r}. Give a model folder, or a Hub name that can be downloaded."
    ) from cause


@cache
def _load(name: str, device: torch.device) -> tuple[Any, Any]:
    import transformers

    transformers.logging.disable_progress_bar()
    model = _pretrained(transformers.AutoModel, name, dtype=fast_dtype(device)).to(device).eval()
    return _pretrained(transformers.AutoTokenizer, name), model


@dataclass(frozen=True)
class TransformerEncoder:
    """One unit vector per text: the mean of its token states, or `pooler_output` as in SimCSE."""

    name: str = MINILM
    pooling: Literal["mean", "pooler"] = "mean"
    max_tokens: int = 128
    device: str | None = None

    @property
    def tokenizer(self) -> Any:
        return _load(self.name, pick_device(self.device))[0]

    @property
    def model(self) -> Any:
        return _load(self.name, pick_device(self.device))[1]

    @cached_property
    def key(self) -> str:
        """Changes whenever the vectors would: with the settings, a folder's files or a Hub revision."""
        from huggingface_hub import try_to_load_from_cache

        if Path(self.name).is_dir():
            return digest_of([digest(Path(self.name)), self.pooling, self.max_tokens])
        if self.name.count("/") > 1 or not try_to_load_from_cache(self.name, "config.json"):
            _load(self.name, pick_device(self.device))
        revision = Path(str(try_to_load_from_cache(self.name, "config.json"))).parent.name
        return digest_of([self.name, revision, self.pooling, self.max_tokens])

    def encode(self, texts: Sequence[str]) -> NDArray[np.float16]:
        vectors = torch.empty(len(texts), self.model.config.hidden_size, device=self.model.device)
        ids = self.tokenizer(list(texts), truncation=True, max_length=self.max_tokens).input_ids if texts else []
        for rows, mask, output in self.run(ids):
            if self.pooling == "pooler":
                vectors[rows] = output.pooler_output.float()
            else:
                vectors[rows] = (mask[:, None].float() @ output.last_hidden_state.float())[:, 0]
        return normalize(vectors).half().cpu().numpy()

    def run(self, ids: Sequence[Sequence[int]], **options: Any) -> Iterator[tuple[list[int], Tensor, Any]]:
        """Yield (rows, mask, model output) for batches of rows of about the same length.

        A row's padding depends on that row alone, so its vector does not change with its company.
        """
        model, pad = self.model, self.tokenizer.pad_token_id or 0
        by_width = defaultdict(list)
        for row, row_ids in enumerate(ids):
            by_width[-(-len(row_ids) // _PAD_TO) * _PAD_TO].append(row)
        for width, members in by_width.items():
            size = max(1, _BATCH_TOKENS.get(model.device.type, 8192) // width)
            for start in range(0, len(members), size):
                rows = members[start : start + size]
                padded = np.array([[*ids[row], *[-1] * (width - len(ids[row]))] for row in rows])
                tokens = torch.from_numpy(padded).to(model.device)
                mask = tokens >= 0
                with torch.no_grad():
                    output = model(input_ids=tokens.where(mask, pad), attention_mask=mask, **options)
                yield rows, mask, output
