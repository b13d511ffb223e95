"""The graph: its schema, its queries and the two stores that run them."""
