"""Which program worked a result out. One that another edition left is worked out, or screened, again."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_RULES = (
    "recommender/materials/**/*.py",
    "recommender/materials/**/*.toml",
    "kg_ingest/load/starter/**/*.csv",
)


@cache
def edition() -> str:
    """The release and the rules for materials, which a checkout can change without a new release."""
    files = sorted(file for pattern in _RULES for file in _ROOT.glob(pattern))
    rules = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]
    return f"{version('wrenchgraph')}+{rules}"
