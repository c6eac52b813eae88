"""Exact numbers and expressions. `values` is the way in, and loads python-flint only for what is not rational."""
