"""SRT and WebVTT transcripts: the cues are joined, and each sentence keeps the time of its first word."""

from bisect import bisect_right
from collections.abc import Iterator
from io import StringIO
from itertools import accumulate

import webvtt

from gistree.readers.source import Block, short_sentences


def blocks(text: str, name: str) -> Iterator[Block]:
    text = "\n".join(map(str.strip, text.strip().split("\n")))
    lines: list[str] = []
    times: list[int] = []
    for cue in webvtt.from_buffer(StringIO(text), format="vtt" if text.startswith("WEBVTT") else "srt").captions:
        for line in filter(None, map(str.strip, cue.text.splitlines())):
            if [line] != lines[-1:]:  # rolling captions show each line twice
                lines.append(line)
                times.append(cue.start_in_seconds)
    ends = list(accumulate(map(_length, lines)))
    position = 0
    for sentence in short_sentences(" ".join(lines)):
        yield Block("text", sentence, seconds=times[bisect_right(ends, position)])
        position += _length(sentence)


def _length(text: str) -> int:
    return len("".join(text.split()))
