"""What limits, masses and waiting times mean."""
