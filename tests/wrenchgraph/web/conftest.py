import pandas as pd
import pytest
from fastapi.testclient import TestClient

from benchmarks.serving import serving
from tests.wrenchgraph.web.odd import FAILURE, MACHINE, PART, SCRIPT
from wrenchgraph import Plant
from wrenchgraph.demo import simulate
from wrenchgraph.web.app import create_app


@pytest.fixture(scope="session")
def plant(tmp_path_factory):
    """A small simulated plant, with ids and texts that are awkward in an address, a page or a sheet."""
    tables = simulate(machines=12, years=2)
    del tables["readings"]
    odd = {
        "machines": [{"machine": MACHINE, "name": SCRIPT, "parent": "LINE-A"}],
        "failures": [{"failure": FAILURE, "name": SCRIPT}],
        "parts": [{"part": PART, "name": f"seal {SCRIPT}", "material": "NBR"}],
        "work_orders": [
            {"work_order": f"ODD-{day}", "machine": MACHINE, "date": f"2025-06-{day}", "failure": FAILURE}
            | {"description": text, "remedy": SCRIPT, "type": "corrective"}
            for day, text in ((10, SCRIPT), (20, "=1+1"), (30, f'"></svg>{SCRIPT}'))
        ],
    }
    folder = tmp_path_factory.mktemp("records")
    for name, table in tables.items():
        pd.concat([table, pd.DataFrame(odd.get(name))]).to_csv(folder / f"{name}.csv", index=False)
    with Plant.open(tmp_path_factory.mktemp("plant"), neo4j=False) as plant:
        plant.ingest(folder)
        plant.refresh("failures", model="evidence")
        plant.refresh("materials", model="counts")
        yield plant


@pytest.fixture(scope="session")
def client_of():
    return lambda plant, access=None: TestClient(create_app(plant, access), base_url="http://localhost")


@pytest.fixture(scope="session")
def client(plant, client_of):
    return client_of(plant)


@pytest.fixture(scope="session")
def address(plant):
    """Of the real command, serving that plant."""
    with pytest.MonkeyPatch.context() as environment:
        for name in ("NEO4J_URI", "WRENCHGRAPH_PASSWORD", "WRENCHGRAPH_TOKEN"):
            environment.delenv(name, raising=False)
        with serving("--home", str(plant.home)) as port:
            yield f"http://127.0.0.1:{port}"
