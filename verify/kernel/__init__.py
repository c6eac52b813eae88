"""Trusted: what a question means."""
