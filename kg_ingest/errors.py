class IngestError(Exception):
    """A file, an option or a requirement cannot be used; the message says why and is shown as it is."""
