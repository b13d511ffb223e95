import pytest

from kg_ingest.load.loading import ingest
from kg_ingest.options import ReadOptions
from tests.kg_ingest.reading import Read


@pytest.fixture
def write(tmp_path):
    """Write a file; lines of text may be indented."""

    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(
            "\n".join(line.strip(" ") for line in text.strip(" \n").split("\n")).encode(encoding)
        )
        return path

    return write


@pytest.fixture
def read(write):
    """Check a file's text as `ingest` does, short of the graph."""
    return lambda text, name="export.csv", **options: Read(write(name, text), **options)


@pytest.fixture
def load(store, tmp_path):
    def load(*sources, dry_run=False, starter=False, **options):
        reading, folder = ReadOptions(**options), tmp_path / "rejects"
        return ingest(store, sources, reading, rejects_folder=folder, dry_run=dry_run, starter=starter)

    return load
