"""Errors, files, markup, users' code, workers and compiling. Nothing here knows of games."""
