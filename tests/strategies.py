"""Hypothesis strategies that several test files share."""

from hypothesis import strategies as st

from gistree.tree import Outline


@st.composite
def outlines(draw, max_paragraphs=12, max_depth=4):
    depths = draw(st.lists(st.integers(0, max_depth), min_size=1, max_size=max_paragraphs))
    shared = [draw(st.integers(0, min(pair))) for pair in zip([0, *depths], depths, strict=False)]
    return Outline.of(depths, shared)
