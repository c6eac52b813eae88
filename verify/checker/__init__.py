"""Trusted: one module for each kind of witness. It imports no solver, and searches for nothing."""
