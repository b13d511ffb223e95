"""The Python API. The command line and the web pages call nothing else.

Methods import their workflows when called: a look-up must not pay for torch or pint.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import pandas as pd

from cypher.store import Store
from jobs.registry import backtests
from jobs.workspace import Workspace
from recommender.options import Progress, silent
from wrenchgraph.answers import fleet, orders
from wrenchgraph.errors import public_errors
from wrenchgraph.settings import Neo4j, home_folder

if TYPE_CHECKING:
    from jobs.registry.runs import Run
    from jobs.schedule import Schedule
    from kg_ingest.report import LoadReport
    from recommender.backtest import Backtest
    from recommender.options import Options

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Day = date | str


class Plant:
    """One plant's graph and models. Every method raises `WrenchgraphError` for what a user can mend."""

    def __init__(self, workspace: Workspace, progress: Progress = silent) -> None:
        self._workspace = workspace
        self._progress = progress

    @classmethod
    @public_errors()
    def open(
        cls,
        home: str | os.PathLike[str] | None = None,
        *,
        neo4j: Neo4j | bool = True,
        progress: Progress = silent,
    ) -> Self:
        """Open a workspace folder. Nothing is created until something is written.

        The graph is the `neo4j` given. By default it is the one that NEO4J_URI names or, without
        that, the embedded one in the folder; `neo4j=False` always takes the embedded one.
        """
        folder = home_folder(home)
        server = Neo4j.from_environment() if neo4j is True else neo4j
        return cls(Workspace(folder, _store(folder, server or None)), progress)

    @property
    def home(self) -> Path:
        return self._workspace.home

    def close(self) -> None:
        self._workspace.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @public_errors()
    def ingest(
        self,
        source: Source | Sequence[Source],
        table: str | None = None,
        *,
        dry_run: bool = False,
        **options: Any,
    ) -> LoadReport:
        """Load files, folders or data frames as one load. `options` are those of `ReadOptions`."""
        from kg_ingest.load.loading import ingest
        from kg_ingest.options import ReadOptions

        given = [source] if isinstance(source, str | os.PathLike | pd.DataFrame) else source
        sources = [one if isinstance(one, pd.DataFrame) else Path(one) for one in given]
        reading = ReadOptions(table=table, **options)
        return ingest(
            self._workspace.store, sources, reading, rejects_folder=self.home / "rejects", dry_run=dry_run
        )

    @public_errors()
    def load_starter_catalogue(self) -> LoadReport:
        """Load typical values for common materials. A material that you loaded yourself is left alone."""
        from kg_ingest.load.starter import load_starter

        return load_starter(self._workspace.store, self.home / "rejects")

    @public_errors()
    def unload(self, load: str) -> int:
        """Delete the records that only this load holds, and say how many nodes went."""
        from jobs.operations.unloading import unload

        return unload(self._workspace, load, self._options())

    @public_errors()
    def train(
        self, task: str | None = None, *, model: str | None = None, device: str = "auto", seed: int = 0
    ) -> list[Run]:
        """Train for `failures`, `materials` or, by default, each that the graph has records for."""
        from jobs.tasks.workflows import train

        return train(self._workspace, task, model, self._options(seed, device))

    @public_errors()
    def score(self, task: str | None = None, *, as_of: Day | None = None, device: str = "auto") -> list[Run]:
        """Rank the newest records with the live models, and write the top tens back."""
        from jobs.tasks.workflows import score

        return score(self._workspace, task, self._options(device=device), as_of)

    @public_errors()
    def refresh(
        self,
        task: str | None = None,
        *,
        model: str | None = None,
        device: str = "auto",
        seed: int = 0,
        as_of: Day | None = None,
    ) -> list[Run]:
        """Train, then score."""
        from jobs.tasks.workflows import refresh

        return refresh(self._workspace, task, model, self._options(seed, device), as_of)

    @public_errors()
    def preview(
        self,
        task: str = "failures",
        *,
        as_of: Day | None = None,
        retrain: bool = False,
        model: str | None = None,
        device: str = "auto",
        seed: int = 0,
    ) -> pd.DataFrame:
        """Every top ten as of any date, leaving the graph and the live model as they are.

        With `retrain`, a throwaway model learns from the records before that date alone.
        """
        from jobs.tasks.workflows import preview

        return preview(self._workspace, task, self._options(seed, device), as_of, retrain, model)

    @public_errors()
    def failures(
        self, machine: str, *, symptom: str | None = None, by: str = "probability", top: int = 10
    ) -> pd.DataFrame:
        """A machine's likeliest next failures, with evidence. `attrs` holds `as_of`, `model` and `notes`."""
        from wrenchgraph.answers.failures import look_up

        return look_up(self._workspace, machine, symptom, by, top)

    @public_errors()
    def materials(
        self,
        part: str | None = None,
        *,
        name: str | None = None,
        attributes: Mapping[str, str | float | Sequence[str]] | None = None,
        require: Sequence[str] | str = (),
        like: str | None = None,
        by: str | None = None,
        top: int = 10,
    ) -> pd.DataFrame:
        """Materials for a part in the graph, for one described here, or in place of the material `like`."""
        from wrenchgraph.answers.materials import look_up

        require = [require] if isinstance(require, str) else require
        return look_up(
            self._workspace,
            part,
            name=name,
            attributes=attributes or {},
            require=require,
            like=like,
            by=by,
            top=top,
        )

    @public_errors()
    def backtest(
        self,
        what: str,
        *,
        model: str = "auto",
        test_from: Day | None = None,
        device: str = "auto",
        seed: int = 0,
    ) -> Backtest:
        """Measure `failures`, `diagnosis` or `materials` on held-out records, beside the baselines."""
        from jobs.tasks.workflows import backtest

        result = backtest(self._workspace, what, model, self._options(seed, device), test_from)
        backtests.keep(self._workspace, what, model, result)
        return result

    @public_errors()
    def backtests(self) -> list[dict[str, Any]]:
        """The latest backtest of each kind: its `verdict`, `figures` and `calibration`."""
        return backtests.latest(self._workspace)

    @public_errors()
    def fleet(self) -> dict[str, Any]:
        """The fleet's totals, and whether the written-back results are `behind` the records."""
        return fleet.summary(self._workspace)

    @public_errors()
    def machines(self, search: str = "", *, by: str = "failures") -> pd.DataFrame:
        """The machines that match, with their totals, by most `failures`, `downtime` or `cost`."""
        return fleet.machines(self._workspace, search, by)

    @public_errors()
    def pareto(self, search: str = "") -> pd.DataFrame:
        """The failures that have occurred and match, the commonest first, with their shares of all."""
        return fleet.pareto(self._workspace, search)

    @public_errors()
    def machine(self, machine: str) -> dict[str, Any]:
        """A machine's totals, attributes, place in the hierarchy and corrective orders."""
        from wrenchgraph.answers.machine import record

        return record(self._workspace, machine)

    @public_errors()
    def failure(self, failure: str) -> dict[str, Any]:
        """Where a failure occurs, its orders by month, and its causes, remedies and replaced parts."""
        from wrenchgraph.answers.failure import record

        return record(self._workspace, failure)

    @public_errors()
    def work_orders(self, ids: Sequence[str] | str) -> pd.DataFrame:
        """Those of these work orders that exist: one row for each failure of each, newest first."""
        with self._workspace.store.reading() as graph:
            return orders.named(graph, [ids] if isinstance(ids, str) else ids)

    @public_errors()
    def parts(self, search: str = "") -> pd.DataFrame:
        """The parts whose id, name, product, process or material match."""
        from wrenchgraph.answers.design import parts

        return parts(self._workspace, search)

    @public_errors()
    def part(self, part: str) -> dict[str, Any]:
        """A part's name, materials, requirements and attributes."""
        from wrenchgraph.answers.design import part as record

        return record(self._workspace, part)

    @public_errors()
    def part_fields(self) -> pd.DataFrame:
        """Each `kind` that `materials` takes in `attributes`, with its unit or its commonest values."""
        from wrenchgraph.answers.design import part_fields

        return part_fields(self._workspace)

    @public_errors()
    def catalogue(self) -> pd.DataFrame:
        """Each property of each material: `low` and `high` in SI, and as `text` in the everyday `unit`."""
        from wrenchgraph.answers.design import catalogue

        return catalogue(self._workspace)

    @public_errors()
    def ping(self) -> None:
        """Raise `UnavailableError` unless the graph can be read."""
        with self._workspace.store.reading():
            pass

    @public_errors()
    def export(self, what: str) -> pd.DataFrame:
        """`failures` or `materials` (the top tens), `triples`, `histories` or `derived` (grouped orders)."""
        from jobs.operations.exports import export

        return export(self._workspace, what)

    @public_errors()
    def status(self) -> dict[str, Any]:
        """What the graph holds, its loads and runs, and how fresh its results are."""
        from wrenchgraph.answers.status import status

        return status(self._workspace)

    @public_errors()
    def readiness(self) -> dict[str, Any]:
        """Whether the records are fit to learn from: the facts, a `summary` and `warnings` in words."""
        from kg_ingest.load.readiness import readiness

        with self._workspace.store.reading() as graph:
            return readiness(graph)

    @public_errors()
    def rollback(self, task: str | None = None, *, device: str = "auto") -> list[Run]:
        """Make the model before live again and publish from it. It stays until the next `train` by hand."""
        from jobs.registry.rollback import rollback

        return rollback(self._workspace, task, self._options(device=device))

    @public_errors()
    def backup(self, file: str | os.PathLike[str]) -> dict[str, int]:
        """Write the graph and the models to a portable archive, and say what it holds."""
        from jobs.operations.archive import backup

        return backup(self._workspace, Path(file))

    @public_errors()
    def restore(self, file: str | os.PathLike[str], *, replace: bool = False) -> dict[str, int]:
        """Read an archive into this plant, which must be empty unless `replace` is given."""
        from jobs.operations.archive import restore

        return restore(self._workspace, Path(file), replace)

    @public_errors()
    def schedule(self) -> Schedule:
        """The jobs of `wrenchgraph.toml`."""
        from jobs.schedule import Schedule

        return Schedule.of(self._workspace)

    def _options(self, seed: int = 0, device: str = "auto") -> Options:
        from recommender.options import Options
        from recommender.training import choose_device

        choose_device(device)  # refuse a missing GPU before any work is done
        return Options(seed, device, self._progress)


def _store(home: Path, server: Neo4j | None) -> Store:
    if server:
        from cypher.stores.neo4j_store import Neo4jStore

        return Neo4jStore(server.uri, server.username, server.password, server.database)
    from cypher.stores.embedded import EmbeddedStore

    return EmbeddedStore(home / "graph")
