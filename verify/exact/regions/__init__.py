"""Running a calculation on symbols: each comparison that their values could decide either way splits the case."""
