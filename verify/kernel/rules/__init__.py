"""Learning rules, each written once for the engine and the checker. Standard library only."""
