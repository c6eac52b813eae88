"""The stationary distribution: its exact limit, and enclosures at a given ε. Solver and checker both run this."""
