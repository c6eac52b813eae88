"""Exact numbers and expressions. `balls`, `reals` and `linear` need python-flint, and `symbolic` sympy as well."""
