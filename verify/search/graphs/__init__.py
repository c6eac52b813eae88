"""Algorithms on graphs whose edges have resistances. They know nothing of games."""
