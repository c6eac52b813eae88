"""Untrusted: finds answers and their witnesses. `check` loads none of it for a current certificate."""
