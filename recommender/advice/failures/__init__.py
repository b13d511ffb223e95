"""What the records say about a machine and its failures."""
