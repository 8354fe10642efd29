"""A saved model: a folder with `config.json` and `model.safetensors`."""

from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from gistree.errors import GistreeError
from gistree.files import atomic, read_json, write_json

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "models"


def save_model(folder: Path, kind: str, config: dict[str, Any], tensors: dict[str, Tensor]) -> None:
    """`config` holds what rebuilds the network, and names its encoder and training data."""
    with atomic(folder / "model.safetensors") as scratch:
        scratch.write_bytes(save({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}))
        (folder / "config.json").unlink(missing_ok=True)
    write_json({"format": FORMAT, "kind": kind, **config}, folder / "config.json")


def load_model(folder: str | Path | None, kind: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The config and tensors in `folder` or its subfolder named `kind`; the shipped model for None."""
    root = Path(folder or SHIPPED)
    root = root / kind if (root / kind).is_dir() else root
    try:
        config = read_json(root / "config.json")
        version, found = int(config.pop("format")), config.pop("kind")
        if version <= FORMAT and found == kind:
            return config, load_file(root / "model.safetensors")
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise GistreeError(
            f"{root} holds no readable gistree {kind}. Give a folder with its config.json and model.safetensors."
        ) from error
    if version > FORMAT:
        raise GistreeError(f"{root} has model format {version}, newer than {FORMAT}. Upgrade gistree.")
    raise GistreeError(f"{root} holds a model of kind {found!r}, not {kind!r}.")
