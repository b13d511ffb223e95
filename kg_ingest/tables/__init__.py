"""Each input table, from checked rows to records."""
