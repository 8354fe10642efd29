"""Outlines and ordered extractive summaries of long documents."""
