"""The errors that callers catch, and the one place where the inner packages' errors become them."""

from collections.abc import Iterator
from contextlib import contextmanager

from cypher.errors import StoreError
from jobs.errors import JobError
from kg_ingest.errors import IngestError
from recommender.errors import RecommenderError


class WrenchgraphError(Exception):
    """A problem that the user can act on. Its message names the cause."""


class NotFoundError(WrenchgraphError):
    """No machine, part, failure or material has that id. The message names the nearest."""


class UnavailableError(WrenchgraphError):
    """The graph cannot be reached, read or written."""


@contextmanager
def public_errors() -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        raise UnavailableError(str(error)) from error
    except (IngestError, RecommenderError, JobError) as error:
        raise WrenchgraphError(str(error)) from error
    except BrokenPipeError:
        raise  # the reader of our output has had enough, which is no failure
    except OSError as error:
        raise WrenchgraphError(
            f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        ) from error
