"""Fleet-wide facts about failures: the costly part of a look-up, and the same for each machine."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, TypeVar

import pandas as pd

from cypher.keys import key_of
from cypher.store import Reader
from kg_ingest.catch_all import is_catch_all
from recommender.advice.failures.evidence import LATELY_DAYS
from recommender.advice.failures.profile import Profile, profiles

T = TypeVar("T")


class Facts:
    """Read failure by failure as they are asked for, and good for one revision of the graph."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, datetime], dict[str, Any]] = {}

    def entries(self, graph: Reader, failures: list[str], as_of: datetime) -> list[dict[str, Any]]:
        """Each failure's catalogue entry, with the mean downtime and cost of its orders."""

        def read(missing: list[str], **keys: Any) -> dict[str, dict[str, Any]]:
            named = graph.query("failures/catalogue", **keys).set_index("failure").reindex(missing)
            losses = graph.query("failures/losses", **keys).set_index("failure").reindex(missing).round(4)
            words = named["name"].fillna("") + " " + named.index
            # One that is not in the graph was derived by a model that has not been scored with yet.
            named = named.assign(catch_all=is_catch_all(words), derived=named["derived"].ne(False))
            return pd.concat([named, losses], axis=1).to_dict("index")

        return self._get("entries", failures, as_of, read)

    def profiles(self, graph: Reader, failures: list[str], as_of: datetime) -> list[Profile]:
        def read(missing: list[str], **keys: Any) -> dict[str, Profile]:
            occurrences = graph.query("failures/occurrences", **keys, lately=as_of - timedelta(LATELY_DAYS))
            return profiles(missing, occurrences, graph.query("failures/findings", **keys))

        return self._get("profiles", failures, as_of, read)

    def _get(
        self, kind: str, failures: list[str], as_of: datetime, read: Callable[..., dict[str, T]]
    ) -> list[T]:
        known = self._known.setdefault((kind, as_of), {})
        if missing := [failure for failure in failures if failure not in known]:
            known.update(read(missing, failures=[key_of(failure) for failure in missing], as_of=as_of))
        return [known[failure] for failure in failures]
