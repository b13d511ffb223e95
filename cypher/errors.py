class StoreError(Exception):
    """The graph cannot be read or written; the message says why and is shown as it is."""


class StoreAwayError(StoreError):
    """The server does not answer. Trying again later may work."""
