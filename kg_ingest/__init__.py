"""Files to checked tables to graph."""
