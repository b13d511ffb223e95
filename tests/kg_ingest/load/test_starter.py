import pandas as pd
import pytest

from jobs.tasks.materials.records import read_records
from kg_ingest.load.loading import ingest
from kg_ingest.load.starter import CATALOGUE, load_starter
from kg_ingest.options import ReadOptions
from recommender.materials.knowledge.families import FAMILIES


def catalogue_in(store):
    with store.reading() as graph:
        return read_records(graph).design.catalogue


def test_every_entry_loads_with_values_that_fit_together(embedded_store, tmp_path):
    load_starter(embedded_store, tmp_path)
    catalogue = catalogue_in(embedded_store)
    assert len(catalogue) == len(pd.read_csv(CATALOGUE)) >= 60
    assert set(catalogue.families) <= FAMILIES.keys()
    assert list(catalogue.families) == catalogue.table["family"].tolist()
    assert catalogue.has_processes.all()
    assert catalogue.low.drop(columns="yield_strength").notna().all(axis=None)
    assert not (catalogue.high["yield_strength"] > catalogue.high["tensile_strength"]).any()
    assert catalogue.low["density"].between(850, 9_000).all()


@pytest.mark.parametrize("starter_first", [True, False])
def test_the_users_own_values_win(embedded_store, tmp_path, starter_first):
    own = pd.DataFrame({"material": ["pom"], "density (g/cm3)": [1.5]})
    steps = [
        lambda: ingest(embedded_store, [own], ReadOptions(table="materials"), rejects_folder=tmp_path),
        lambda: load_starter(embedded_store, tmp_path),
    ]
    for step in steps[:: -1 if starter_first else 1]:
        step()
    catalogue = catalogue_in(embedded_store)
    is_own = (catalogue.table["source"] == "user").to_numpy()
    assert catalogue.ids[is_own].str.lower().tolist() == ["pom"]
    assert catalogue.low[is_own].iloc[0].dropna().to_dict() == {"density": 1500}
