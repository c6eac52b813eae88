"""Finite games with exact payoffs."""
