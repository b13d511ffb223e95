"""Backup and restore: a zip file of Parquet tables and models, which either store can read."""

import json
import re
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from cypher import dump, schema
from cypher.drafts import drafted
from cypher.migrations import added_since, as_stored, migrate_tables
from cypher.schema import Link, Node
from cypher.store import Reader
from jobs.errors import JobError
from jobs.registry import models, runs
from jobs.tasks.lists import unfinished_load
from jobs.tasks.task import TASKS
from jobs.workspace import Workspace
from recommender import storage
from recommender.errors import RecommenderError

FORMAT = 1
MANIFEST = "wrenchgraph-backup.json"
MODEL_FILES = (storage.SETTINGS_FILE, storage.ARRAYS_FILE)
RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]+")
_DAMAGE = BadZipFile, zlib.error, pa.ArrowException, EOFError, KeyError, TypeError, ValueError


def backup(workspace: Workspace, file: Path) -> dict[str, int]:
    """The file appears whole or not at all, and replaces nothing but an earlier backup of this graph."""
    with workspace.store.snapshot() as graph:
        if not dump.has_records(graph):
            raise JobError(f"The graph at {workspace.store.location} is empty: there is nothing to back up.")
        if file.exists() and not _is_earlier_backup(file, graph):
            raise JobError(f"{file} exists, and is no backup of this graph. Move it, or choose another name.")
        for load in graph.query("runs/unfinished_loads").to_numpy():
            raise JobError(f"Nothing was backed up. {unfinished_load(*load)}")
        with drafted(file) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            rows = {kind: _add_table(archive, kind, table) for kind, table in dump.read_all(graph)}
            saved = [run for run in models.needed(graph) if _add_model(archive, workspace, run)]
            saved += _carry_over(archive, file, [run for run in models.needed(graph) if run not in saved])
            archive.writestr(MANIFEST, json.dumps(_manifest(graph, saved), indent=2))
        live = {task: run for task in TASKS for run in runs.lineage(graph, task)[:1]}
    lacking = [task for task, run in live.items() if run not in saved]
    if lacking:
        raise JobError(
            f"Wrote {file} with the whole graph, but without the live {' and '.join(lacking)} model, which "
            f"is damaged or not in {workspace.home}."
        )
    return _summary(rows, len(saved))


def restore(workspace: Workspace, file: Path, replace: bool) -> dict[str, int]:
    """The whole archive is read and checked before anything is written."""
    with _opened(file) as (archive, manifest):
        stored = manifest["graph_format"]
        tables = migrate_tables({kind: _read_table(archive, kind, stored) for kind in dump.KINDS}, stored)
        if flaw := dump.flaw_in(tables):
            raise ValueError(flaw)
        states = {run: _read_model(archive, run) for run in manifest["models"]}
    with workspace.store.writing(restoring=replace) as graph:
        if not replace and not dump.is_empty(graph):
            raise JobError(
                f"The graph at {workspace.store.location} is not empty. With --replace, all that wrenchgraph "
                "keeps there gives way to the backup."
            )
        for run, state in states.items():
            models.save(workspace, graph, run, state)
        dump.replace_all(graph, tables)
        spare = models.spare_claims(workspace, graph)
    models.release(spare)
    return _summary({kind: len(table) for kind, table in tables.items()}, len(states))


@contextmanager
def _opened(file: Path) -> Iterator[tuple[ZipFile, dict[str, Any]]]:
    try:
        with ZipFile(file) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT or manifest["graph_format"] > schema.FORMAT_VERSION:
                raise JobError(f"{file} has a newer format than this release reads. Upgrade wrenchgraph.")
            yield archive, manifest
    except _DAMAGE as error:
        raise JobError(f"{file} is damaged, or is no wrenchgraph backup: {error}") from error


def _is_earlier_backup(file: Path, graph: Reader) -> bool:
    """A restored graph has an identity of its own, but the loads and last run of each earlier backup."""
    with suppress(JobError), _opened(file) as (archive, manifest):
        loads, made = (_read_table(archive, n, manifest["graph_format"]) for n in (schema.LOAD, schema.RUN))
        return manifest["graph"] == graph.identity() or all(
            set(table["wg_key"]) <= graph.ids(node).keys()
            for node, table in ((schema.LOAD, loads), (schema.RUN, made.nlargest(1, "sequence")))
        )
    return False


def _manifest(graph: Reader, saved: list[str]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "graph_format": schema.FORMAT_VERSION,
        "release": version("wrenchgraph"),
        "created": f"{runs.now():%Y-%m-%dT%H:%M:%SZ}",
        "graph": graph.identity(),
        "models": saved,
    }


def _add_table(archive: ZipFile, kind: Node | Link, table: pd.DataFrame) -> int:
    typed = pa.Table.from_pandas(table, dump.layout_of(kind), preserve_index=False)
    with archive.open(f"{dump.name_of(kind)}.parquet", "w", force_zip64=True) as member:
        pq.write_table(typed.replace_schema_metadata(), member, compression="zstd")
    return len(table)


def _read_table(archive: ZipFile, kind: Node | Link, graph_format: int) -> pd.DataFrame:
    """An earlier format lacks the tables and columns that came after it."""
    name, layout = f"{dump.name_of(kind)}.parquet", dump.layout_of(as_stored(kind, graph_format))
    is_earlier = graph_format < schema.FORMAT_VERSION
    if is_earlier and kind in added_since(graph_format):
        return layout.empty_table().to_pandas()
    table = pq.ParquetFile(pa.BufferReader(archive.read(name))).read()
    for field in (field for field in layout if is_earlier and field.name not in table.column_names):
        table = table.append_column(field, pa.nulls(len(table), field.type))
    return table.select(layout.names).cast(layout).to_pandas()


def _carry_over(archive: ZipFile, earlier: Path, lost: list[str]) -> list[str]:
    """A model that is damaged here may have its last sound copy in the backup that is being replaced."""
    kept = []
    for run in lost if earlier.exists() else ():
        with suppress(JobError), _opened(earlier) as (old, _):
            _read_model(old, run)
            for name in (f"models/{run}/{file}" for file in MODEL_FILES):
                archive.writestr(name, old.read(name))
            kept.append(run)
    return kept


def _add_model(archive: ZipFile, workspace: Workspace, run: str) -> bool:
    if sound := models.is_sound(workspace.model_folder(run)):
        for name in MODEL_FILES:
            archive.writestr(f"models/{run}/{name}", (workspace.model_folder(run) / name).read_bytes())
    return sound


def _read_model(archive: ZipFile, run: str) -> storage.State:
    """Members are read by the names that we expect. Of what an archive says, only this id reaches a path."""
    if not RUN_ID.fullmatch(run):
        raise ValueError(f"{run!r} is no id of a run")
    with tempfile.TemporaryDirectory() as folder:
        for name in MODEL_FILES:
            Path(folder, name).write_bytes(archive.read(f"models/{run}/{name}"))
        try:
            return storage.load(Path(folder))
        except RecommenderError as error:
            raise JobError(str(error).replace(folder, f"{archive.filename} (run {run})")) from error


def _summary(rows: Mapping[Node | Link, int], model_count: int) -> dict[str, int]:
    nodes = {node.label: rows[node] for node in schema.RECORD_NODES}
    links = sum(count for kind, count in rows.items() if isinstance(kind, Link))
    return nodes | {"relationships": links, "runs": rows[schema.RUN], "models": model_count}
