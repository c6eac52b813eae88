"""Golman (2010), Why Learning Doesn't Add Up."""
