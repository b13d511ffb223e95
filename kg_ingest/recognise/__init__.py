"""Step 2: which table a grid holds, which column is which field, and what its order types mean."""
