"""A part's shortlist, and why each material is on it."""
