"""Rebuilding a heading tree from flat paragraphs."""
