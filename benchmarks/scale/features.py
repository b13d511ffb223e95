"""What is timed. `{0}` stands for a number that is a machine, a failure and a part."""

from collections.abc import Callable
from typing import NamedTuple

from wrenchgraph import Plant


class Question(NamedTuple):
    command: str
    address: str
    method: Callable[[Plant, int], object]
    is_look_up: bool = False
    """Of one machine or part, so it should not wait for a pass over the plant."""


QUESTIONS = {
    "failures": Question(
        "failures M{0}", "failures?machine=M{0}", lambda plant, n: plant.failures(f"M{n}"), True
    ),
    "symptom": Question(
        "failures M{0} --symptom 'coolant pump leeking {0}'",
        "failures?machine=M{0}&symptom=coolant+pump+leeking+{0}",
        lambda plant, n: plant.failures(f"M{n}", symptom=f"coolant pump leeking {n}"),
        True,
    ),
    "fixes": Question(
        "fixes 'coolant pump leeking {0}' --machine M{0}",
        "fixes?machine=M{0}&text=coolant+pump+leeking+{0}",
        lambda plant, n: plant.fixes(f"coolant pump leeking {n}", machine=f"M{n}"),
        True,
    ),
    "materials": Question(
        "materials P{0}", "materials?part=P{0}", lambda plant, n: plant.materials(f"P{n}"), True
    ),
    "new part": Question(
        "materials --name 'feed valve {0}'",
        "materials?name=feed+valve+{0}",
        lambda plant, n: plant.materials(name=f"feed valve {n}"),
        True,
    ),
    "watch": Question("watch", "watch", lambda plant, _: plant.watch()),
    "status": Question("status", "status", lambda plant, _: plant.status()),
    "reliability": Question("reliability", "reliability", lambda plant, _: plant.reliability()),
    "bad actors": Question("bad-actors", "bad-actors", lambda plant, _: plant.bad_actors()),
    "repeats": Question("repeats", "repeats", lambda plant, _: plant.repeats()),
    "emerging": Question("emerging", "emerging", lambda plant, _: plant.emerging()),
    "codes": Question("codes", "codes", lambda plant, _: plant.codes()),
    "report": Question("report --out report.html", "report", lambda plant, _: plant.report()),
    "fmea": Question("export fmea --out fmea.csv", "fmea", lambda plant, _: plant.export("fmea")),
    "review": Question("review", "review", lambda plant, _: plant.review()),
}
PAGES = {
    "fleet": "/",
    "machines": "/machines?search={0}",
    "machine": "/machine?id=M{0}",
    "failures": "/failures",
    "failure": "/failure?id=F{0}",
    "parts": "/parts?search={0}",
    "part": "/part?id=P{0}",
    "new part": "/part?name=feed+valve+{0}",
    "trust": "/trust",
}
JOBS = {
    "ingest": "ingest files",
    "refresh": "refresh",
    "ingest a day": "ingest day.csv",
    "score after a day": "score",
    **{
        f"export {what}": f"export {what} --out {what}.csv"
        for what in ("failures", "materials", "watch", "orders")
    },
    "backup": "backup backup.zip",
}
BACKTESTS = {
    f"backtest {what}": f"backtest {what}"
    for what in ("failures", "diagnosis", "fixes", "watch", "materials")
}
CHANGES = {
    "confirm": "confirm M7 F3 --symptom leaking",
    "recode": "recode F5 --to F6",
    "choose": "choose P7 'grade 3' --reason cheaper",
    "unload": "unload {0}",
    "restore": "restore --replace backup.zip",
}
"""They come last, as they leave the results out of date. `{0}` is the newest load."""
POSTS = {
    "confirm": {"machine": "M8", "failure": "F3"},
    "choose": {"part": "P8", "material": "grade 3", "reason": "cheaper"},
}
"""The second meets the scoring that the first sets off."""
