"""Streaming loaders for labelled corpora."""
