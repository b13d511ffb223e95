"""Charts as SVG, placed in percent: they fill any width, and their text keeps its size."""
