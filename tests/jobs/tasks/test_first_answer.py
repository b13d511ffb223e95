"""What answers before any training, and what writers prepare for the answers."""

import subprocess
import sys

import pandas as pd
import pytest

from jobs.tasks import digests
from jobs.workspace import Workspace
from tests.jobs.operating import FEBRUARY, JANUARY, orders
from tests.material_lists import parts_list
from wrenchgraph import Plant


def imports_torch(home, call):
    script = (
        f"import sys, wrenchgraph; wrenchgraph.Plant.open(sys.argv[1]).{call}; print('torch' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script, home], capture_output=True, text=True, check=True)
    return run.stdout.split()[-1] == "True"


def test_a_trained_model_ranks_a_new_part_without_torch(tmp_path):
    with Plant.open(tmp_path, neo4j=False) as plant:
        plant.ingest(parts_list(), "parts")
        plant.train(model="akgp")
        assert plant.materials(name="lid seal").attrs["model"] == "akgp"
    assert not imports_torch(tmp_path, "materials(name='lid seal')")


def test_a_first_load_is_ranked_and_scored_with_no_training(tmp_path, store):
    plant = Plant(Workspace(tmp_path, store))
    plant.ingest(JANUARY, "work_orders")
    on_the_spot = plant.failures("M1")
    assert on_the_spot.attrs["model"] == "pretrained"
    (run,) = plant.score()
    assert (run.model, run.trained_by, plant.status()["ok"]) == ("pretrained", None, True)
    pd.testing.assert_frame_equal(plant.failures("M1"), on_the_spot, check_dtype=False, atol=1e-4)
    plant.train(model="counts")
    assert "not from the live model" in plant.status()["notes"][0]


def test_neither_the_pretrained_model_nor_a_scored_paper_model_answers_with_torch(tmp_path):
    history = [
        f"M{n % 7} {pd.Timestamp(2023, 1, 1) + pd.Timedelta(days=n):%F} F{n % 7 * n % 13}" for n in range(250)
    ]
    with Plant.open(tmp_path) as plant:
        plant.ingest(orders(*history), "work_orders")
        assert not imports_torch(tmp_path, "score()")
        plant.refresh(model="akgp")
        written, whole = plant.failures("M1"), plant.failures("M1", top=13)
    assert whole["probability"][:10].tolist() == pytest.approx(written["probability"].tolist(), abs=2e-3)
    assert not imports_torch(tmp_path, "failures('M1', top=13)")


def test_what_is_prepared_for_a_large_graph_is_what_the_graph_says(tmp_path, store, monkeypatch):
    def answers(home):
        plant = Plant(Workspace(home, store))
        status = plant.status()
        facts = {
            name: status[name] for name in ("counts", "readiness", "live_accuracy", "newest_order", "ok")
        }
        return facts, plant.fleet(), plant.pareto().to_csv(), plant.failures("M1", top=11).to_csv()

    monkeypatch.setattr(digests, "QUICK_RECORDS", 0)
    plant = Plant(Workspace(tmp_path / "prepared", store))
    ahead = orders("M1 2199-01-01 leak", prefix="A")
    loads = [lambda table=table: plant.ingest(table, "work_orders") for table in (FEBRUARY, ahead)]
    plant.ingest(JANUARY, "work_orders")
    for step, write in enumerate([plant.score, loads[0], plant.score, loads[1]]):
        write()
        before = set(plant.home.glob("digests/*/*"))
        assert answers(plant.home) == answers(tmp_path / str(step))
        assert set(plant.home.glob("digests/*/*")) == before != set()
