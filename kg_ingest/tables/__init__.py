"""Step 4: each table, from its rows to checked and typed records."""
