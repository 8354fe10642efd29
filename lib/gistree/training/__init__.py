"""Fitting and saving networks, whatever their task."""
