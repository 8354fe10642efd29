"""Picking key sentences and putting them in order."""
