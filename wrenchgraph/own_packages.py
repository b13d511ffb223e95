"""Our packages have common names, so a user's own jobs.py or cypher.py may come first on the path."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

for name in ("cypher", "recommender", "kg_ingest", "jobs"):
    spec = PathFinder.find_spec(name, [str(Path(__file__).parents[1])])
    if not (spec and spec.origin and spec.loader):
        continue  # installed in some other way than side by side
    if name not in sys.modules:
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    theirs = getattr(sys.modules[name], "__file__", None) or name
    if Path(theirs).resolve() != Path(spec.origin).resolve():
        raise ImportError(
            f"wrenchgraph needs the name {name!r}, which {theirs} has taken. Rename that module."
        )
