"""The two stores: the embedded engine and a Neo4j server."""
