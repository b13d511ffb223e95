"""Load tables into the graph, and take a load out again."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from cypher import schema
from cypher.store import Reader, Store, Writer
from kg_ingest.errors import IngestError
from kg_ingest.load.changes import Plan, check_dimensions, note_replaced_materials, plan
from kg_ingest.load.resaved_ids import refuse_resaved_ids
from kg_ingest.names import nearest
from kg_ingest.options import ReadOptions
from kg_ingest.report import LoadReport
from kg_ingest.sources import Source, open_tables, read_records
from kg_ingest.tables.records import Records
from kg_ingest.tables.rejects import set_aside


def ingest(
    store: Store,
    sources: Sequence[Source],
    options: ReadOptions | None = None,
    *,
    rejects_folder: Path,
    dry_run: bool = False,
    starter: bool = False,
) -> LoadReport:
    """Read and check every source, and only then write. With `starter`, the user's materials are kept."""
    tables = open_tables(sources, options or ReadOptions())
    units = {}
    if any("requires" in rows.picks for rows in tables):
        with store.reading() as graph:
            units = known_units(graph)
    records = read_records(tables, units, "starter" if starter else "user")
    for rows in tables:
        set_aside(rows, None if dry_run else rejects_folder)
    load = _load_id(records.values())
    if dry_run:
        with store.reading() as graph:
            plans = _plans(graph, records)
    else:
        with store.writing() as writer:
            plans = _plans(writer, records)
            _write(writer, plans, load, "; ".join(dict.fromkeys(rows.sheet.file for rows in tables)))
    changes = {table: planned.changes for table, planned in plans.items()}
    return LoadReport(load, dry_run, [rows.report for rows in tables], changes)


def unload(store: Store, load: str) -> int:
    """Delete the records that no other load holds, and count them. Overwritten values do not come back."""
    with store.reading() as graph:
        loads = graph.query("loads")["load"].tolist()
    if (load := load.strip().lower()) not in loads:
        raise IngestError(
            f"There is no load {load}. {nearest(load, loads) if loads else 'Nothing is loaded.'}"
        )
    with store.writing() as writer:
        return writer.unload(load)


def known_units(graph: Reader) -> dict[str, str]:
    """The SI unit of each property in the graph."""
    return dict(graph.query("ingest/properties").fillna("").to_numpy().tolist())


def _plans(graph: Reader, records: dict[str, Records]) -> dict[str, Plan]:
    refuse_resaved_ids(graph, records.values())
    if records.keys() & {"parts", "materials"}:
        check_dimensions(list(records.values()), known_units(graph))
    return {table: plan(graph, one) for table, one in records.items()}


def _write(graph: Writer, plans: dict[str, Plan], load: str, sources: str) -> None:
    count = sum(len(planned.records.rows) for planned in plans.values())
    started = datetime.now(UTC).replace(tzinfo=None)
    entry = {"wg_key": load, "id": load, "started": started, "sources": sources, "records": count}
    graph.put(schema.LOAD, pd.DataFrame([entry | {"complete": False}]))
    for planned in plans.values():
        planned.write(graph, load)
    if plans.keys() & {"parts", "work_orders"}:
        note_replaced_materials(graph)
    if "work_orders" in plans:
        graph.query("ingest/ungroup_coded_orders")
    graph.put(schema.LOAD, pd.DataFrame([{"wg_key": load, "complete": True}]))


def _load_id(every: Iterable[Records]) -> str:
    """From the checked content, so that the same records are the same load, however they were saved."""
    digest = hashlib.sha256()
    for records in every:
        for table in (records.rows, *records.links.values()):
            text = pa.BufferOutputStream()
            pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), text)
            digest.update(text.getvalue())
    return digest.hexdigest()[:10]
