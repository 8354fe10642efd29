"""SRT and WebVTT transcripts: the cues are joined, and each sentence is timed by its place in its cue."""

from collections.abc import Iterator
from io import StringIO
from itertools import accumulate

import numpy as np
import webvtt

from gistree.readers.source import Block, short_sentences


def blocks(text: str, name: str) -> Iterator[Block]:
    text = "\n".join(map(str.strip, text.strip().split("\n")))
    lines: list[str] = []
    places, times, spoken = [], [], 0
    for cue in webvtt.from_buffer(StringIO(text), format="vtt" if text.startswith("WEBVTT") else "srt").captions:
        # Rolling captions show each line twice.
        if new := [line for line in map(str.strip, cue.text.splitlines()) if line and [line] != lines[-1:]]:
            lines += new
            places += [spoken, (spoken := spoken + sum(map(_length, new))) - 0.5]
            times += [cue.start_in_seconds, cue.end_in_seconds]
    if sentences := short_sentences(" ".join(lines)):
        starts = np.interp([0, *accumulate(map(_length, sentences[:-1]))], places, times)
        yield from (Block("text", text, seconds=int(start)) for text, start in zip(sentences, starts, strict=True))


def _length(text: str) -> int:
    return len("".join(text.split()))
