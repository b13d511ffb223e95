class IngestError(Exception):
    """A file, an option or a requirement cannot be used; the message says why and is shown as it is."""


class NoRecordsError(IngestError):
    """A sound export with nothing in it to load, as after a quiet night."""


class UnsettledError(IngestError):
    """A file can be read in several ways. The caller adds the file and the column, and asks.

    `option` is the key of `ReadOptions` that settles it, and the first of `choices` is the likeliest.
    """

    def __init__(self, problem: str, option: str, *choices: str) -> None:
        flags = " or ".join(f"--{option.replace('_', '-')} {choice}" for choice in choices)
        super().__init__(f"{problem} Set {flags}.")
        self.problem, self.option, self.choices = problem, option, choices
