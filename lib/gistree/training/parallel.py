"""Running one library call in several processes, which accelerate then coordinates."""

import logging
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import gather_object

from gistree.errors import GistreeError

Result = TypeVar("Result")


def map_sharded(function: Callable[[Any], Result], items: Sequence[Any]) -> list[Result]:
    """`function` of every item, in order, with each process computing its share."""
    with PartialState().split_between_processes(list(range(len(items)))) as share:
        return gather_object([function(items[i]) for i in share])[: len(items)]


def launch(job: Callable[[], Result], processes: int, launcher: str, folder: Path) -> Result:
    """Call the picklable `job` in every process and return the first one's result.

    `launcher` is a command such as `accelerate launch --config_file cluster.yaml`; without it, `processes`
    run on this machine. Every process must see `folder`.
    """
    local = [sys.executable, "-m", "torch.distributed.run", "--standalone", f"--nproc-per-node={processes}"]
    cpu = {} if launcher or torch.cuda.is_available() else {"ACCELERATE_USE_CPU": "true"}
    with tempfile.TemporaryDirectory(dir=folder, prefix=".job") as scratch:
        torch.save(job, Path(scratch, "job"))
        command = [*(shlex.split(launcher) or local), "-m", __name__, scratch]
        if code := subprocess.run(command, env=os.environ | cpu, check=False).returncode:
            raise GistreeError(f"{shlex.join(command)} failed with status {code}; its output shows the cause.")
        return torch.load(Path(scratch, "result"), weights_only=False)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("gistree").setLevel(logging.INFO)
    state = PartialState(cpu=not torch.cuda.is_available())
    result = torch.load(Path(sys.argv[1], "job"), weights_only=False)()
    if state.is_main_process:
        torch.save(result, Path(sys.argv[1], "result"))
    state.wait_for_everyone()
    state.destroy_process_group()
