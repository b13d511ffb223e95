"""One writer at a time on a Neo4j graph, from any host. A crashed writer's lease runs out by itself."""

import threading
import time
import uuid
from contextlib import suppress
from typing import Self

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from cypher.errors import StoreError

LEASE_SECONDS = 60.0

# The first SET takes the node's lock, so that the test after it sees the other writer's commit.
# The clock is the server's: hosts need not agree on the time.
_TAKE = """
MERGE (l:WrenchgraphLease {wg_key: 'writer'}) SET l.asked = timestamp()
WITH l WHERE l.holder = $holder OR ($fresh AND (l.holder IS NULL OR l.expires < timestamp()))
SET l.holder = $holder, l.expires = timestamp() + $milliseconds
RETURN l.holder
"""
_RELEASE = "MATCH (l:WrenchgraphLease {wg_key: 'writer', holder: $holder}) DELETE l"


class Lease:
    CONSTRAINT_NAME = "wg_lease_key"
    CONSTRAINT = (
        f"CREATE CONSTRAINT {CONSTRAINT_NAME} IF NOT EXISTS "
        "FOR (n:WrenchgraphLease) REQUIRE n.wg_key IS UNIQUE"
    )

    def __init__(self, driver: neo4j.Driver, database: str | None, wait: float) -> None:
        self._driver = driver
        self._database = database
        self._wait = wait
        self._holder = uuid.uuid4().hex
        self._held_until = 0.0
        self._done = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)

    def __enter__(self) -> Self:
        deadline = time.monotonic() + self._wait
        while not self._take(fresh=True):
            if time.monotonic() >= deadline:
                raise StoreError("Another job is still writing this Neo4j graph.")
            time.sleep(0.25)
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._renewer.join()
        # One try: where the server is away, the lease runs out by itself.
        with suppress(DriverError, Neo4jError), self._driver.session(database=self._database) as session:
            session.run(_RELEASE, holder=self._holder).consume()

    def check(self) -> None:
        """Refuse to go on where the lease ran out and another writer has had the graph since."""
        if time.monotonic() > self._held_until and not self._take(fresh=False):
            raise StoreError("This job stalled and another took over the graph. Run it again.")

    def _take(self, fresh: bool) -> bool:
        asked = time.monotonic()
        parameters = {"holder": self._holder, "fresh": fresh, "milliseconds": int(LEASE_SECONDS * 1000)}
        taken = bool(self._driver.execute_query(_TAKE, parameters, database_=self._database).records)
        self._held_until = asked + LEASE_SECONDS if taken else 0.0
        return taken

    def _keep_renewing(self) -> None:
        while not self._done.wait(LEASE_SECONDS / 4):
            with suppress(DriverError, Neo4jError):  # `check` decides what a lapse means
                self._take(fresh=False)
