"""Step 1: bytes to grids of text."""
