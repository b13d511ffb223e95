"""The models of a workspace: one folder each, named after the run that trained it.

Several graphs can use one workspace, and after a restore even the same models. So each graph leaves
a claim in the folders that it needs, and a folder goes only with its last claim.
"""

import json
import shutil
import socket
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cypher.drafts import sync
from cypher.store import Reader, Writer
from jobs.errors import JobError, RefusedError
from jobs.registry import runs
from jobs.tasks.task import TASKS
from jobs.workspace import Workspace
from recommender import storage
from recommender.errors import RecommenderError

KEPT = 5
CLAIM = "used-by-"


def origin(workspace: Workspace) -> dict[str, str]:
    return {"host": socket.gethostname(), "home": str(workspace.home)}


def save(workspace: Workspace, graph: Writer, run: str, state: storage.State) -> None:
    """On the disk for good, since the graph is about to name it."""
    folder = workspace.model_folder(run)
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{CLAIM}{graph.identity()}").write_text(workspace.store.location, encoding="utf-8")
        if not is_sound(folder):  # else another graph may be using it
            storage.save(state, folder)
        sync(folder)
    except OSError as error:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        raise JobError(f"Cannot write the model to {folder}: {error.strerror}.") from error


def load(workspace: Workspace, graph: Reader, run: str) -> storage.State:
    folder = workspace.model_folder(run)
    if not folder.exists():
        trained = json.loads(graph.query("runs/one", run=run)["details"][0]).get("origin")
        if trained and trained != origin(workspace):
            raise RefusedError(
                f"The model of run {run} is not in {folder.parent}: it was trained on {trained['host']}, in "
                f"{trained['home']}. Every host that works on this graph needs that one folder as its "
                "--home. If it is lost, `wrenchgraph refresh --model auto` makes a new model here."
            )
    return storage.load(folder)


def needed(graph: Reader) -> list[str]:
    return [run for task in TASKS for run in runs.lineage(graph, task)[:KEPT]]


def spare_claims(workspace: Workspace, graph: Writer) -> list[Path]:
    """Found by the writer, so that none is of a model about to go live; released once it has committed."""
    kept = needed(graph)
    claims = workspace.home.glob(f"models/*/{CLAIM}*")
    own = f"{CLAIM}{graph.identity()}"
    return [claim for claim in claims if claim.name == own and claim.parent.name not in kept]


def release(claims: Iterable[Path]) -> None:
    for claim in claims:
        claim.unlink(missing_ok=True)
        if not any(claim.parent.glob(f"{CLAIM}*")):
            shutil.rmtree(claim.parent, ignore_errors=True)


def other_graphs(workspace: Workspace, graph: Reader) -> str:
    """A sentence where the workspace holds another graph's models, as when NEO4J_URI was forgotten."""
    own = f"{CLAIM}{graph.identity()}"
    claims = (claim for claim in workspace.home.glob(f"models/*/{CLAIM}*") if claim.name != own)
    places = sorted({claim.read_text(encoding="utf-8") for claim in claims} - {workspace.store.location})
    return f"This workspace also holds the models of another graph, at {', '.join(places)}." if places else ""


def is_sound(folder: Path) -> bool:
    with suppress(RecommenderError):
        return bool(storage.load(folder))
    return False
