"""How far the rankings can be trusted, and the page that describes the API."""

import pandas as pd
from fastapi import APIRouter, Request, Response

from wrenchgraph.web.asking import ThePlant
from wrenchgraph.web.charts.calibration import calibration
from wrenchgraph.web.render import page

router = APIRouter()


@router.get("/trust")
def trust(request: Request, plant: ThePlant) -> Response:
    status, backtests = plant.status(), {one["what"]: one for one in plant.backtests()}
    live = status["live_accuracy"]
    rivals = {"model": "The published lists", "baseline": "Counting the machine's failures"} if live else {}
    tables = {
        "live-accuracy": pd.DataFrame([{"ranked_by": name, **live[key]} for key, name in rivals.items()]),
        "runs": pd.DataFrame(status["runs"]).drop(columns="details", errors="ignore"),
        "loads": pd.DataFrame(status["loads"][::-1]),
    }
    for what, one in backtests.items():
        tables |= {f"{what}-backtest": one["figures"], f"{what}-calibration": one["calibration"]}
    charts = {what: calibration(one["calibration"]) for what, one in backtests.items()}
    return page(request, "trust", tables, status=status, backtests=backtests, charts=charts)


@router.get("/api")
def reference(request: Request) -> Response:
    return page(request, "api", paths=request.app.openapi()["paths"])
