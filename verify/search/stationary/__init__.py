"""Solving for the stationary distribution: its exact limit, and masses and waits at a given ε."""
