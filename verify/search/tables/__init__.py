"""`verify table`: asking for a grid, running its cells, and keeping them in a folder."""
