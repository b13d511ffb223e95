"""The starter catalogue: typical room-temperature values of common materials, for screening only."""

from pathlib import Path

from cypher.store import Store
from kg_ingest.load.loading import ingest
from kg_ingest.options import ReadOptions
from kg_ingest.report import LoadReport

CATALOGUE = Path(__file__).with_name("starter.csv")


def load_starter(store: Store, rejects_folder: Path) -> LoadReport:
    """A material that the user's own catalogue describes keeps the user's values."""
    options = ReadOptions(table="materials")
    return ingest(store, [CATALOGUE], options, rejects_folder=rejects_folder, starter=True)
