"""The Python API. The command line and the web pages call nothing else.

What loads, backs up, exports or schedules is imported when called: a look-up must not pay for it.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeAlias, TypeVar

import pandas as pd

from cypher.store import Store
from jobs.registry import backtests, rollback
from jobs.registry.runs import Run
from jobs.tasks import overview, workflows
from jobs.tasks.preparing import then_prepared
from jobs.workspace import Workspace
from recommender.backtest import Backtest
from recommender.options import Options, Progress, silent
from wrenchgraph import answers
from wrenchgraph.errors import public_errors
from wrenchgraph.settings import Neo4j, home_folder

if TYPE_CHECKING:
    from jobs.schedule import Schedule
    from kg_ingest.questions import Ask
    from kg_ingest.report import LoadReport

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Day = date | str
Asked = ParamSpec("Asked")
A = TypeVar("A")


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
        return cls(Workspace(folder, _store(folder, server or None), progress), progress)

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
        ask: Ask | None = None,
        **options: Any,
    ) -> LoadReport:
        """Load files, folders or data frames as one load. `options` are those of `ReadOptions`.

        `ask` answers what the files leave open. Without it, such a load stops with all its questions.
        """
        from jobs.coding import load
        from kg_ingest.options import ReadOptions

        given = [source] if isinstance(source, str | os.PathLike | pd.DataFrame) else source
        sources = [one if isinstance(one, pd.DataFrame) else Path(one) for one in given]
        reading = ReadOptions(table=table, **options)
        with nullcontext() if dry_run else then_prepared(self._workspace):
            return load(self._workspace, sources, reading, dry_run=dry_run, ask=ask)

    @public_errors()
    def recode(
        self, codes: str | Sequence[str] = (), *, orders: str | Sequence[str] = (), to: str
    ) -> LoadReport:
        """Rename or merge `codes`, or correct the code of `orders`. It is a load, for `unload`."""
        from jobs.operations.derived import recode

        codes, orders = ([named] if isinstance(named, str) else list(named) for named in (codes, orders))
        return recode(self._workspace, codes, orders, to)

    @public_errors()
    def confirm(self, machine: str, failure: str, **said: Any) -> LoadReport:
        """Record what a breakdown was, with its `symptom`, `remedy`, `order` and `day`. It is a load."""
        from wrenchgraph import decisions

        return decisions.confirm(self._workspace, machine, failure, **said)

    @public_errors()
    def choose(self, part: str, material: str, *, reason: str, **described: Any) -> LoadReport:
        """Record a part's material and why, with any `name`, `attributes` and `require`. It is a load."""
        from wrenchgraph import decisions

        return decisions.choose(self._workspace, part, material, reason=reason, **described)

    @public_errors()
    def load_starter_catalogue(self) -> LoadReport:
        """Load typical values for common materials. A material that you loaded yourself is left alone."""
        from kg_ingest.load.starter.loading import load_starter

        with then_prepared(self._workspace):
            return load_starter(self._workspace.store, self.home / "rejects")

    @public_errors()
    def unload(self, load: str) -> int:
        """Leave the graph that the other loads alone would have given, and say how many nodes went."""
        from jobs.operations.unloading import unload

        with then_prepared(self._workspace):
            return unload(self._workspace, load, self._options())

    @public_errors()
    def train(
        self, task: str | None = None, *, model: str | None = None, device: str = "auto", seed: int = 0
    ) -> list[Run]:
        """Train for `failures`, `materials` or, by default, each that the graph has records for."""
        with then_prepared(self._workspace):
            return workflows.train(self._workspace, task, model, self._options(seed, device))

    @public_errors()
    def score(self, task: str | None = None, *, as_of: Day | None = None, device: str = "auto") -> list[Run]:
        """Rank the newest records with the live models, and write the top tens back."""
        with then_prepared(self._workspace):
            return workflows.score(self._workspace, task, self._options(device=device), as_of)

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
        with then_prepared(self._workspace):
            return workflows.refresh(self._workspace, task, model, self._options(seed, device), as_of)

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
        return workflows.preview(self._workspace, task, self._options(seed, device), as_of, retrain, model)

    def failures(
        self,
        machine: str | None = None,
        *,
        symptom: str | None = None,
        by: str = "probability",
        top: int = 10,
    ) -> pd.DataFrame:
        """A machine's likeliest next failures, with evidence. `attrs` holds `as_of`, `model` and `notes`."""
        return self._plain("failures", machine or "", symptom=symptom or "", by=by, top=top)

    def materials(
        self,
        part: str | None = None,
        *,
        name: str | None = None,
        attributes: Mapping[str, str | float | Sequence[str]] | None = None,
        require: Sequence[str] | str = (),
        like: str | None = None,
        by: str | None = None,
        prefer: Sequence[str] | str = (),
        top: int = 10,
    ) -> pd.DataFrame:
        """Materials for a part in the graph, for one described here, or in place of the material `like`."""
        require, prefer = ([texts] if isinstance(texts, str) else texts for texts in (require, prefer))
        asked = {"require": require, "like": like, "by": by, "prefer": prefer}
        return self._plain("materials", part, name=name, attributes=attributes, top=top, **asked)

    @public_errors()
    def report(
        self,
        out: str | os.PathLike[str] | None = None,
        *,
        from_: Day | None = None,
        to: Day | None = None,
        days: int = 365,
        under: str | None = None,
    ) -> str:
        """The week's report as one self-contained HTML page, which is also written to `out`."""
        from wrenchgraph.web import document

        answer = self.answer(answers.question("report"), from_=from_, to=to, days=days, under=under)
        html = document.html_of(answer)
        if out is not None:
            document.write(html, Path(out))
        return html

    @public_errors()
    def backtest(
        self,
        what: str,
        *,
        model: str = "auto",
        test_from: Day | None = None,
        days: int = 7,
        device: str = "auto",
        seed: int = 0,
    ) -> Backtest:
        """Measure `failures`, `diagnosis`, `watch` or `materials` on held-out records, beside baselines."""
        options = self._options(seed, device)
        if what == "watch":
            from jobs.tasks.watch.backtest import backtest

            result = backtest(self._workspace, model, days, test_from, options)
        else:
            result = workflows.backtest(self._workspace, what, model, options, test_from)
        backtests.keep(self._workspace, what, model, result)
        return result

    @public_errors()
    def answer(
        self, ask: Callable[Concatenate[Workspace, Asked], A], /, *given: Asked.args, **named: Asked.kwargs
    ) -> A:
        """The typed answer to a question of `answers/`, for the command line and the web to draw."""
        return ask(self._workspace, *given, **named)

    def _plain(self, question: str, /, *given: Any, **named: Any) -> Any:
        return self.answer(answers.question(question), *given, **named).plain()

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """Each question is a method, such as `fleet`, `machines` or `part`, that gives a frame or a dict."""
        if name not in answers.names():
            raise AttributeError(f"Plant has no attribute {name!r}")
        return partial(self._plain, name)

    @public_errors()
    def ping(self) -> None:
        """Raise `UnavailableError` unless the graph can be read."""
        with self._workspace.store.reading():
            pass

    @public_errors()
    def export(self, what: str, *, machine_class: str = "") -> pd.DataFrame:
        """`failures`, `materials`, `watch`, `orders`, `triples`, `histories`, `derived` or `fmea`.

        Only the last takes a `machine_class`.
        """
        from wrenchgraph.exports import export

        return export(self._workspace, what, machine_class)

    def status(self) -> dict[str, Any]:
        """What the graph holds, its loads and runs, and how fresh its results are."""
        return self._plain("status")

    @public_errors()
    def readiness(self) -> dict[str, Any]:
        """Whether the records are fit to learn from: the facts, a `summary` and `warnings` in words."""
        with self._workspace.store.reading() as graph:
            return overview.readiness(self._workspace, graph)

    @public_errors()
    def rollback(self, task: str | None = None, *, device: str = "auto") -> list[Run]:
        """Make the model before live again and publish from it. It stays until the next `train` by hand."""
        with then_prepared(self._workspace):
            return rollback.rollback(self._workspace, task, self._options(device=device))

    @public_errors()
    def backup(self, file: str | os.PathLike[str]) -> dict[str, int]:
        """Write the graph and the models to a portable archive, and say what it holds."""
        from jobs.operations.archive import backup

        return backup(self._workspace, Path(file))

    @public_errors()
    def restore(self, file: str | os.PathLike[str], *, replace: bool = False) -> dict[str, int]:
        """Read an archive into this plant, which must be empty unless `replace` is given."""
        from jobs.operations.archive import restore

        with then_prepared(self._workspace):
            return restore(self._workspace, Path(file), replace)

    @public_errors()
    def schedule(self) -> Schedule:
        """The jobs of `wrenchgraph.toml`."""
        from jobs.schedule import Schedule
        from wrenchgraph.job_outputs import JobOutputs

        return Schedule.of(self._workspace, JobOutputs(self._workspace))

    def _options(self, seed: int = 0, device: str = "auto") -> Options:
        if device not in ("auto", "cpu"):  # refuse a missing GPU before any work is done
            from recommender.training import choose_device

            choose_device(device)
        return Options(seed, device, self._progress)


def _store(home: Path, server: Neo4j | None) -> Store:
    if server:
        from cypher.stores.neo4j_store import Neo4jStore

        return Neo4jStore(server.uri, server.username, server.password, server.database)
    from cypher.stores.embedded import EmbeddedStore

    return EmbeddedStore(home / "graph")
