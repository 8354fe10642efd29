"""Figures from tables, arrays and outlines."""
