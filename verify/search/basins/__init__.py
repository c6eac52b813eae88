"""Basins of attraction: following paths, measuring shares, and the evidence for both."""
