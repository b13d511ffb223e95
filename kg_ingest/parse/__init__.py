"""Step 3: text to dates, numbers, units and requirements."""
