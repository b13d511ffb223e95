"""The files of a drop folder that the graph has not seen.

Files are never moved or changed, so the folder may be read-only. The graph notes which version of each
it has loaded: after a restore, it takes again exactly those that the backup lacks.
"""

import logging
import time
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Self

import pandas as pd

from cypher import schema
from cypher.fetch import fetch_nodes
from jobs import coding
from jobs.schedule.config import Drop
from jobs.workspace import Workspace
from kg_ingest.errors import NoRecordsError
from kg_ingest.options import ReadOptions
from kg_ingest.read.files import SUFFIXES

LEAST_WATCH_SECONDS = 2.0  # a share's clock may be wrong, so even an old file is watched for a moment

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DroppedFile:
    drop: Drop
    path: Path
    size: int
    modified: int
    touched: float
    """When it last changed here: a copy can keep the time of modification that it came with."""

    @classmethod
    def at(cls, drop: Drop, path: Path) -> Self:
        facts = path.stat()
        return cls(drop, path, facts.st_size, facts.st_mtime_ns, max(facts.st_mtime, facts.st_ctime))

    @property
    def key(self) -> str:
        return f"{self.drop.table or ''}:{self.drop.mapping or ''}:{self.drop.folder / self.path.name}"

    @property
    def signature(self) -> str:
        return f"{self.size}:{self.modified}"

    def load(self, workspace: Workspace) -> str:
        """Says what it loaded, if anything. It is noted only afterwards: loading it twice does no harm."""
        mapping = self.drop.mapping and workspace.home / self.drop.mapping
        options = ReadOptions(table=self.drop.table, mapping=mapping)
        try:
            report = coding.load(workspace, [self.path], options)
            counts = f"{report.added:,} added, {report.changed:,} changed, {report.rejected:,} rejected"
            done = f"Loaded {self.path.name} as load {report.load}: {counts}."
        except NoRecordsError as error:
            log.info("Passed over %s", error)
            done = ""
        with workspace.store.writing() as graph:
            note = {"wg_key": self.key, "id": self.path.name, "signature": self.signature}
            graph.put(schema.DROPPED_FILE, pd.DataFrame([note]))
        return done


def new_files(workspace: Workspace, drop: Drop, settle_seconds: float) -> list[DroppedFile]:
    """Those that are new or changed, and have stood still for `settle_seconds`."""
    found = _listed(workspace.home, drop)
    with workspace.store.reading() as graph:
        keys = pd.Series([file.key for file in found], dtype="str")
        loaded = dict(fetch_nodes(graph, schema.DROPPED_FILE, keys, ["wg_key", "signature"]).to_numpy())
    new = [file for file in found if loaded.get(file.key) != file.signature]
    if not new:
        return []
    still_for = time.time() - max(file.touched for file in new)
    wait = min(settle_seconds, max(settle_seconds - still_for, LEAST_WATCH_SECONDS))
    log.info("Watching %d new file(s) in %s for %.0f s.", len(new), drop.folder, wait)
    time.sleep(wait)
    unchanged = set(_listed(workspace.home, drop))
    for file in set(new) - unchanged:
        log.info("%s is still being written, and is left for the next run.", file.path.name)
    return [file for file in new if file in unchanged]


def _listed(home: Path, drop: Drop) -> list[DroppedFile]:
    """Hidden files, Excel's lock files and a downloader's `.part` files are passed over."""
    paths = [path for path in (home / drop.folder).iterdir() if path.suffix.lower() in SUFFIXES]
    return [
        DroppedFile.at(drop, path)
        for path in paths
        if path.name[0] not in ".~" and fnmatchcase(path.name.lower(), drop.files.lower()) and path.is_file()
    ]
