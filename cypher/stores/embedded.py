"""The default store: the ladybug engine, with no server.

A kill during a commit can ruin its file, so the live file is never written. A writer works on a
copy and then swaps the `CURRENT` pointer; readers open whatever it names, read-only.
"""

import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import ladybug
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cypher import schema
from cypher.errors import StoreError
from cypher.query import Query
from cypher.schema import Link, Node
from cypher.store import MARK_LOAD, Reader, Store, Writer

# Unless told, the engine reserves 8 TB of address space and most of the memory.
ENGINE_LIMITS: dict[str, Any] = {"max_db_size": 2**36, "buffer_pool_size": 2**32}


class EmbeddedStore(Store):
    def __init__(self, folder: Path) -> None:
        self.location = str(folder)
        self._folder = folder
        self._pointer = folder / "CURRENT"
        self._open: tuple[Path | None, _Engine] | None = None

    def close(self) -> None:
        self._open = None  # the engine closes once its last reader is done

    @contextmanager
    def _reader(self) -> Iterator[Reader]:
        with self._explained():
            engine = self._current_engine()
        yield engine

    @contextmanager
    def _writer(self, wait: float) -> Iterator[Writer]:
        with self._explained(), self._locked(wait):
            current, copy = self._current_file(), self._folder / f"graph-{uuid.uuid4().hex}.lbug"
            try:
                if current:
                    shutil.copyfile(current, copy)
                else:
                    self._point_at("")
                with closing(_Engine(copy, create=current is None)) as engine:
                    yield engine
                    engine.run("CHECKPOINT")
                _sync(copy)
                self._point_at(copy.name)
            finally:
                self._remove_old_files()

    def _current_file(self) -> Path | None:
        """The pointer is there, if empty, before any graph file: where it is lost, that is an error."""
        if not any(self._folder.glob("graph-*")) and not self._pointer.exists():
            return None
        name = self._pointer.read_text().strip()
        return self._folder / name if name else None

    def _current_engine(self) -> "_Engine":
        while True:
            file, opened = self._current_file(), self._open
            if opened and opened[0] == file:
                return opened[1]
            try:
                self._open = file, _Engine(file, create=file is None, read_only=file is not None)
            except StoreError:
                if self._current_file() == file:  # else a writer replaced it just now
                    raise

    def _point_at(self, name: str) -> None:
        draft = self._folder / "CURRENT.new"
        draft.write_text(name)
        _sync(draft)
        draft.replace(self._pointer)
        if os.name == "posix":
            _sync(self._folder)

    def _remove_old_files(self) -> None:
        """A reader keeps a removed file that it has open. Windows refuses instead, until a later write."""
        for file in set(self._folder.glob("graph-*")) - {self._current_file()}:
            with suppress(PermissionError):
                file.unlink()

    @contextmanager
    def _locked(self, wait: float) -> Iterator[None]:
        import filelock  # slow to import, and a look-up does not need it

        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self._folder / "writer.lock").acquire(timeout=wait)
        except filelock.Timeout:
            raise StoreError(f"Another job is still writing the graph in {self._folder}.") from None
        with lock:
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Cannot use the graph in {self._folder}: {error}") from error


class _Engine(Writer):
    def __init__(self, file: Path | None, create: bool, read_only: bool = False) -> None:
        """Open a graph file or, with none, an empty graph in memory."""
        try:
            self._database = ladybug.Database(file, read_only=read_only, **ENGINE_LIMITS)
        except RuntimeError as error:
            raise StoreError(f"Cannot open the graph {file}: {error}") from error
        if create:
            types = dict.fromkeys(link.type for link in schema.LINKS)
            tables = [*map(_node_table, schema.NODES), *map(_link_table, types)]
            self.run("; ".join(["BEGIN TRANSACTION", *tables, "COMMIT"]))

    def close(self) -> None:
        self._database.close()

    def execute(self, query: Query, parameters: Mapping[str, Any]) -> pa.Table:
        table = self.run(query.text, **parameters)
        return table.cast(pa.schema([(name, query.type_of(name)) for name in table.column_names]))

    def run(self, statement: str, /, **parameters: Any) -> pa.Table:
        # A connection of its own, because one caches statements together with the tables bound to them.
        try:
            with ladybug.Connection(self._database) as connection:
                result = connection.execute(statement, parameters)
                if isinstance(result, list) or not result.get_column_names():
                    return pa.table({})
                return result.get_as_arrow(chunk_size=65_536)
        except RuntimeError as error:
            raise StoreError(f"The embedded graph failed: {error}") from error

    def replace_results(self, link: Link, results: pd.DataFrame, run: str) -> None:
        self.run(f"DROP TABLE `{link.type}`; {_link_table(link.type)}")  # far quicker than deleting
        super().replace_results(link, results, run)

    def _merge(
        self, node: Node, rows: pa.Table, links: Mapping[Link, pa.Table], mark: str | None, overwrite: bool
    ) -> None:
        """COPY is quick but only adds, so it takes the new nodes, and links once the old ones are gone."""
        match = f"LOAD FROM $rows MATCH (n:{node.label} {{wg_key: row_wg_key}})"
        keys = _prefixed(rows.select(["wg_key"]))
        found = self.run(f"{match} RETURN row_wg_key", rows=keys)
        exists = pc.is_in(rows["wg_key"], value_set=found["row_wg_key"])
        old, new = rows.filter(exists), rows.filter(pc.invert(exists))
        if len(old):
            changes = [f"n.`{name}` = row_{name}" for name in old.column_names if name != "wg_key"]
            if overwrite and changes:
                self.run(f"{match} SET {', '.join(changes)}", rows=_prefixed(old))
            if mark:
                self.run(f"{match} SET {MARK_LOAD}", rows=found, mark=mark)
            for link in links:
                owned = link.pattern("n", f"r:`{link.type}`", f":{link.other.label}")
                self.run(f"{match} MATCH {owned} DELETE r", rows=found)
        if len(new):
            new = new.append_column("wg_loads", pa.repeat(mark, len(new))) if mark else new
            columns = ", ".join(f"`{name}`" for name in new.column_names)
            self.run(f"COPY {node.label}({columns}) FROM $rows", rows=new)
        for link, table in links.items():
            if len(table):
                ends = ["other", "owner"] if link.owned_by_target else ["owner", "other"]
                self.run(
                    f"COPY `{link.type}` FROM $rows (from='{link.source.label}', to='{link.target.label}')",
                    rows=table.select([*ends, *link.properties]),
                )


def _node_table(node: Node) -> str:
    columns = ", ".join(f"`{name}` {kind}" for name, kind in node.properties.items())
    return f"CREATE NODE TABLE {node.label}({columns}, PRIMARY KEY (wg_key))"


def _link_table(link_type: str) -> str:
    links = [link for link in schema.LINKS if link.type == link_type]
    ends = [f"FROM {link.source.label} TO {link.target.label}" for link in links]
    columns = [f"`{name}` {kind}" for name, kind in links[0].properties.items()]
    return f"CREATE REL TABLE `{link_type}`({', '.join(ends + columns)})"


def _prefixed(rows: pa.Table) -> pa.Table:
    """Columns become variables, and a property's own name may be a keyword."""
    return rows.rename_columns([f"row_{name}" for name in rows.column_names])


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
