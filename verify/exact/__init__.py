"""Exact numbers and expressions. Only `symbolic` goes beyond the standard library."""
