class JobError(Exception):
    """A problem that the user can act on; its message is shown as it is."""


class RefusedError(JobError):
    """The request makes no sense here. Nothing was tried, so it is no failed run."""
