"""Outlines and summaries as users see them: text, Markdown, HTML and JSON."""
