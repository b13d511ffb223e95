"""The failures task: from the graph to the recommender and back."""
