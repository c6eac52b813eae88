"""Conjectures about games, and the search for the smallest game that breaks one. Nothing here imports Hypothesis."""
