"""Older versions of each certificate format, brought up to date for the one checker."""
