"""Each command's entry point, options and result."""
