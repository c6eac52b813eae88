"""Results laid out for people, with rich."""
