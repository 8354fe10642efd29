"""`gistree score`: the workbook's metrics for any system's outlines or summaries."""

import argparse
import json
from pathlib import Path
from typing import Any


def add_command(subparsers: Any) -> None:
    purpose = "score any system's outlines or summaries"
    parser = subparsers.add_parser("score", help=purpose, description=f"{purpose.capitalize()}, matched by id.")
    parser.add_argument("task", choices=["outlines", "summaries"])
    parser.add_argument("predicted", type=Path, help="a .jsonl file, such as --format json writes")
    parser.add_argument("reference", type=Path, help="a .jsonl file, or documents with headings or abstracts")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.set_defaults(handler=_score)


def _score(args: argparse.Namespace) -> None:
    from gistree.cli import scoring

    row = {"outlines": scoring.score_outlines, "summaries": scoring.score_summaries}[args.task](
        args.predicted, args.reference
    )
    if args.format == "json":
        print(json.dumps(row))
        return
    print(f"{'metric':<16}{'value':>9}  95% interval")
    for name, value in row.items():
        if not name.endswith(("_low", "_high")):
            interval = f"  {row[f'{name}_low']:.3f} to {row[f'{name}_high']:.3f}" if f"{name}_low" in row else ""
            print(f"{name:<16}{value:>9{'' if isinstance(value, int) else '.3f'}}{interval}")
