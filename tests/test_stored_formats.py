"""What earlier releases stored opens whole.

`stored/format-N.tar.xz` holds a small SIMULATED plant as the release that brought format N wrote it: its
embedded graph, and a backup with every kind of model. Add one for each new format; never remake one.
"""

import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from tests.jobs.operating import FEBRUARY
from wrenchgraph import Plant

STORED = sorted(Path(__file__).with_name("stored").glob("format-*.tar.xz"))


@pytest.mark.parametrize("opened_as", ["workspace", "backup"])
@pytest.mark.parametrize("file", STORED, ids=lambda file: file.name)
def test_stored_models_give_the_stored_lists_again(file, opened_as, tmp_path):
    with tarfile.open(file) as archive:
        archive.extractall(tmp_path, filter="data")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        models = [name for name in backup.namelist() if name.startswith("models/")]
        backup.extractall(tmp_path / "workspace", models)
    with Plant.open(tmp_path / opened_as) as plant:
        if opened_as == "backup":
            plant.restore(tmp_path / "backup.zip")
        for task in ("failures", "materials"):
            now = plant.preview(task).drop(columns="as_of")
            now = now.sort_values([now.columns[0], "rank"], ignore_index=True)
            stored = plant.export(task)[now.columns]
            if task == "materials":  # the rules of service have a say too, but the model leads
                now, stored = (lists[lists["rank"] == 1].drop(columns="score") for lists in (now, stored))
                assert len(now.merge(stored)) > 0.9 * len(stored)
            else:
                # Two failures that tie can change places with the last bit of a sum.
                for column in ("rank", "failure"):
                    both = (lists.set_index(["machine", column]).sort_index() for lists in (now, stored))
                    pd.testing.assert_series_equal(
                        *(lists["probability"] for lists in both), check_dtype=False, atol=1e-4
                    )
        assert plant.failures("PRESS-02", symptom="oil leak").attrs["similar_orders"]
        assert plant.materials(name="hose clip").attrs["model"] == "auto"
        plant.ingest(FEBRUARY, "work_orders")
        assert [run.outcome for run in plant.score()] == ["ok", "ok"]
