"""Outlines made without reading the text, which any model has to beat."""

from gistree.tree import Outline


def alternating(paragraphs: int) -> Outline:
    """Depths 0, 1, 0, 1, as in `[x[x]x[x]]`: every path is 3 long, halfway between the common 2 and 4."""
    return Outline(tuple(i % 2 for i in range(paragraphs)), (0,) * paragraphs)


TEXT_BLIND = {"flat": Outline.flat, "alternating": alternating}
