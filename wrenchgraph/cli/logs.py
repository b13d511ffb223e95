"""The log on standard error, as text or as one JSON object a line."""

import io
import json
import logging
import sys
from contextlib import redirect_stderr
from datetime import UTC, datetime

import click

from wrenchgraph.cli.output import printable

log = logging.getLogger("wrenchgraph")


class _Formatter(logging.Formatter):
    def __init__(self, form: str) -> None:
        super().__init__()
        self._form = form

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")
        message = super().format(record)
        if self._form == "json":
            return json.dumps(
                {"time": time, "level": record.levelname, "logger": record.name, "message": message}
            )
        return printable(f"{time} {record.levelname} {message}").replace("\n", "\n    ")


class _LinesToLog(io.TextIOBase):
    """Stands in for standard error, so that progress, notes and libraries' warnings are JSON too."""

    def write(self, text: str) -> int:
        if message := text.strip("\n"):
            log.info("%s", message)
        return len(text)


def log_format() -> str:
    return click.get_current_context().meta.get("log_format", "text")


def show_log() -> None:
    """For the rest of the command. Only our own loggers say more than warnings."""
    context = click.get_current_context().find_root()
    if context.meta.setdefault("log_handler", handler := logging.StreamHandler(sys.stderr)) is not handler:
        return
    handler.setFormatter(_Formatter(log_format()))
    logging.root.addHandler(handler)
    context.call_on_close(lambda: logging.root.removeHandler(handler))
    for name in ("wrenchgraph", "jobs"):
        logging.getLogger(name).setLevel(logging.INFO)
    # We say ourselves what came of their retries and of the times that they skipped.
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)


def start_log(form: str) -> None:
    context = click.get_current_context()
    context.meta["log_format"] = form
    if form == "json":
        show_log()
        context.with_resource(redirect_stderr(_LinesToLog()))
