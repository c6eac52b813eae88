"""Stochastic stability: from a rule to its chain, its potentials, and the evidence for them."""
