"""Benchmarks. They are no part of the test run."""
