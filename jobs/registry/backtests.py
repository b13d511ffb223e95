"""The latest backtest of each kind, kept in the workspace: it takes minutes, and a page cannot wait."""

import json
from typing import Any

import pandas as pd

from cypher.drafts import drafted
from jobs.registry import runs
from jobs.workspace import Workspace
from recommender.backtest import Backtest

VERSION = 1
FOLDER = "backtests"


def keep(workspace: Workspace, what: str, model: str, result: Backtest) -> None:
    """A folder that cannot be written must not cost the result, so that only adds a note to it."""
    kept = {
        "version": VERSION,
        "what": what,
        "model": model,
        "made": runs.now().isoformat(timespec="seconds"),
        "verdict": result.verdict,
        "notes": result.notes,
        "figures": _rows(result.figures),
        "calibration": _rows(result.calibration),
    }
    folder = workspace.home / FOLDER
    try:
        with drafted(folder / f"{what}.json") as draft:
            draft.write_text(json.dumps(kept, indent=1), encoding="utf-8")
    except OSError as error:
        result.notes.append(
            f"This result could not be kept for the Trust page in {folder}: {error.strerror}."
        )


def _rows(table: pd.DataFrame | None) -> list[dict[str, Any]]:
    return [] if table is None else json.loads(table.to_json(orient="records", double_precision=15))
