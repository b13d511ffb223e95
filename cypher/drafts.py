"""Files and folders that appear whole or not at all, also across a power cut."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A hidden path to write to, which takes the place of `path` unless the writing fails.

    It may be made a folder of files, where `path` is not there yet.
    """
    target = Path(os.path.realpath(path))  # a link stays a link
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}{path.suffix.lower()}")
    try:
        yield draft
        sync(draft)
        draft.replace(target)
        _sync_names(target.parent)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        draft.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Wait until a file, or a folder with its files, is on the disk."""
    if path.is_dir():
        for file in path.iterdir():
            sync(file)
        _sync_names(path)
    else:
        with path.open("rb+") as written:
            os.fsync(written.fileno())


def _sync_names(folder: Path) -> None:
    """Windows, some shares and a folder that may not be listed all refuse this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
