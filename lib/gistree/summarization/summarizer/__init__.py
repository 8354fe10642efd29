"""gistree's own summarizer: predict the abstract's words, then pick the sentences that supply them."""

from gistree.summarization.summarizer.model import Selection, Summarizer

__all__ = ["Selection", "Summarizer"]
