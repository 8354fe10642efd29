"""Peak memory, time and disk of each step at two corpus sizes: `python -m benchmarks.memory PAPERS.jsonl`.

Both sizes train for one epoch, with the sample preset's networks. Needs a POSIX system.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from gistree.files import visible_files

STEPS = ["01", "03", "20", "21", "24"]
SETTINGS = """
outline_corpora = {{}}
word2vec_epochs = 1
word2vec_papers = 100
scorer_epochs = 1
position_epochs = 1
summarizer_epochs = 1
summarizer_ablation_papers = 0
[summary_corpora]
train = {{ format = "papers", train = {papers}, limit = {size} }}
held-out = {{ format = "papers", validation = {papers}, test = {papers}, limit = 10 }}
"""


def measure(papers: Path, size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        config.write_text(SETTINGS.format(papers=json.dumps(str(papers.resolve())), size=size))
        for step in STEPS:
            command = [sys.executable, "-m", "gistree", "run", "--workspace", folder, "--config", str(config)]
            with subprocess.Popen([*command, "--only", step], stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"Step {step} failed.")
            peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
            disk = sum(file.stat().st_size for file in visible_files(Path(folder))) / 1e6
            cpu = usage.ru_utime + usage.ru_stime
            print(
                f"{size:7,} papers  step {step}  {peak:6.0f} MB peak  {cpu:6.1f} CPU s  {disk:6.1f} MB on disk so far"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path, help="JSON lines in the arXiv corpus's layout")
    parser.add_argument("--size", type=int, default=100, help="the smaller size; the larger is ten times it")
    args = parser.parse_args()
    for size in (args.size, 10 * args.size):
        measure(args.papers, size)
