"""Step 5: merge records with the graph, undo a load, and say what the graph is ready for."""
