from cypher.store import Reader
from jobs import models
from jobs.errors import JobError
from jobs.failures.records import export
from jobs.workspace import Workspace
from recommender.failures.log import Log
from recommender.failures.ranker import FailureRanker, log_of


def live_model(workspace: Workspace, graph: Reader, trained_by: str) -> tuple[FailureRanker, Log]:
    """The live model and the newest records, on the CPU: one machine is too little work for a GPU."""
    ranker = FailureRanker.from_state(models.load(workspace, graph, trained_by), "cpu")
    records = export(graph)
    log = records and log_of(records, ranker.grouping)
    if not log or not len(log.events):
        raise JobError("The graph holds no failures to rank. Load work orders with `wrenchgraph ingest`.")
    return ranker, log
