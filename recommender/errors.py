class RecommenderError(Exception):
    """A problem that the user can act on; its message is shown as it is."""
