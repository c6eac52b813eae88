"""The searches behind `verify prove`: for solver steps, counterexamples and thresholds."""
