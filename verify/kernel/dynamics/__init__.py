"""Population dynamics: their definitions, and the facts that the solver and the checker both rely on."""
