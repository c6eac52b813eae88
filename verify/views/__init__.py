"""Results for people: all wording, layout and pictures."""
