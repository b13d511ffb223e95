from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from recommender import storage
from recommender.errors import RecommenderError
from recommender.materials import ranking, training
from recommender.materials.backtest import backtest_materials
from recommender.materials.folds import Folds
from recommender.materials.model import MaterialModel
from recommender.materials.rankers import akgp, trees
from recommender.materials.rankers.features import Vocabulary
from recommender.matrices import matrix
from recommender.models.akgp import AKGP
from recommender.models.data import Ragged, Sequences
from recommender.options import Options
from tests.material_lists import USUAL, design_of, parts_list

ODD = {"part": "ODD", "name": "quirky seal", "product": "unit 0", "material": "cork", "wall (mm)": 9.0}


def with_rows(*rows):
    return design_of(pd.concat([parts_list(), pd.DataFrame(rows)]))


def trained_on(design, recipe=None):
    return training.train(design.parts, design.catalogue, recipe, Options())


def chances_of(model, design):
    chances = model.chances(design.parts, design.used)
    return pd.DataFrame(chances, design.parts.table["part"], design.used)


@pytest.fixture(scope="module")
def study():
    design = with_rows(ODD)
    return training.Study(design.parts, design.catalogue, list(training.RECIPES), Options())


@pytest.fixture(scope="module")
def model(study):
    return study.model("auto")


@pytest.mark.parametrize("recipe", training.RECIPES)
def test_every_model_finds_the_usual_material_of_a_bare_name_and_survives_saving(study, recipe, tmp_path):
    design = with_rows(*({"part": kind, "name": f"new {kind}"} for kind in USUAL))
    chances = chances_of(study.model(recipe), design)
    assert chances.loc[list(USUAL)].idxmax(axis=1).to_dict() == USUAL
    storage.save(study.model(recipe).state(), tmp_path)
    pd.testing.assert_frame_equal(
        chances_of(MaterialModel.from_state(storage.load(tmp_path)), design), chances
    )


def test_akgp_scores_a_new_part_as_its_network_does(study):
    model, parts = study.model("akgp"), with_rows({"part": "NEW", "name": "tube", "wall (mm)": 2.0}).parts
    ranker, features = model.rankers["akgp"], model.vocabulary.features(parts)
    network = AKGP.from_state(ranker.state(), "cpu")
    traits = Ragged.from_pairs(*akgp._traits(features, network.sizes.items), len(parts))
    no_history = Ragged(np.zeros(0, np.int64), np.zeros(len(parts) + 1, np.int64))
    expected = network.scores(Sequences(np.full(len(parts), -1), no_history, traits).whole())
    np.testing.assert_allclose(ranker.logits(features), expected, atol=1e-4)


def test_a_number_counts_as_a_number(model):
    walls = {"0.73": "steel", "2.45": "steel", "3.55": "aluminium", "40": "aluminium"}
    design = with_rows(*({"part": wall, "name": "tube", "wall (mm)": float(wall)} for wall in walls))
    assert chances_of(model, design).loc[list(walls)].idxmax(axis=1).to_dict() == walls


def test_a_parts_own_material_is_no_evidence_for_it(model):
    chances = chances_of(model, with_rows(ODD)).loc["ODD"]
    assert chances["cork"] < 0.05
    twin = chances_of(model, with_rows(ODD, ODD | {"part": "TWIN", "product": None, "material": None}))
    assert twin.loc["TWIN", "cork"] > 5 * chances["cork"]  # the same description, but another part


def test_siblings_are_evidence_even_for_a_material_that_is_new_since_training(model):
    siblings = [
        {"part": f"S{n}", "name": "side cover", "product": "new", "material": "wood"} for n in range(4)
    ]
    asked = [{"part": product, "name": "main cover", "product": product} for product in ("new", "other")]
    chances = chances_of(model, with_rows(*siblings, *asked))["wood"]
    assert chances["new"] > 10 * chances["other"] > 0


def test_ranking_in_blocks_changes_nothing(model, monkeypatch):
    design = with_rows(ODD)
    whole = ranking.rank_all(design, lambda parts: model.chances(parts, design.used))
    monkeypatch.setattr("recommender.materials.parts.BLOCK_CELLS", 200)
    pd.testing.assert_frame_equal(
        ranking.rank_all(design, lambda parts: model.chances(parts, design.used)), whole
    )


def test_the_walk_agrees_with_scikit_learn():
    parts = with_rows().parts
    features = Vocabulary.of(parts).features(parts)
    inputs = trees._inputs(features)
    tree = DecisionTreeRegressor(random_state=0).fit(inputs[::2], np.arange(len(inputs))[::2])
    nodes = np.arange(tree.tree_.node_count)
    values = matrix(nodes, 0 * nodes, (len(nodes), 1), tree.tree_.value.ravel())
    twice = trees.Trees.of([(tree.tree_, values)] * 2, np.zeros(1))
    np.testing.assert_allclose(twice.logits(features)[:, 0], 2 * tree.predict(inputs))


@pytest.mark.parametrize("count", [1, 9])
def test_too_few_parts_are_ranked_by_counts(count):
    design = design_of(parts_list()[:count])
    trained = trained_on(design, "auto")
    assert (trained.model, trained.message[:13]) == ("counts", "Too few parts")
    assert np.isfinite(chances_of(MaterialModel.from_state(trained.state), design).to_numpy()).all()


def test_parts_with_no_description_and_one_material_still_train():
    design = design_of([{"part": f"P{number}", "material": "steel"} for number in range(40)])
    assert (chances_of(MaterialModel.from_state(trained_on(design).state), design) == 1).all(axis=None)


def test_a_default_that_loses_to_counting_is_not_used(monkeypatch):
    monkeypatch.setitem(training.RECIPES, "auto", ("linear",))
    design = design_of(parts_list())
    assert trained_on(design).model == "auto"
    # With the kinds alone left to go by, only counting sees anything.
    monkeypatch.setattr("recommender.text.encoder.LEAST_COUNT", 10_000)
    monkeypatch.setattr("recommender.materials.rankers.features.LEAST_COUNT", 10_000)
    trained = trained_on(design)
    assert trained.model == "counts"
    assert "Counting does better" in trained.message


def test_a_very_long_list_is_sampled(monkeypatch):
    monkeypatch.setattr(training, "MOST_PARTS", 60)
    monkeypatch.setattr(training, "MOST_CELLS", 120)
    design = design_of(parts_list())
    model = MaterialModel.from_state(trained_on(design, "counts").state)
    assert list(model.materials) == ["aluminium", "steel"]
    assert len(model.learned) <= 60
    assert (chances_of(model, design) > 0).all(axis=None)


def test_no_product_is_on_both_sides_of_a_fold():
    parts = with_rows({"part": "SHARED", "product": "unit 1; unit 2; unit 3", "material": "steel"}).parts
    first = parts.values_of("product").drop_duplicates("row")
    folds = Folds(parts, seed=0)
    assert sum(held_out for _, held_out in folds).tolist() == [1] * len(parts)
    for learned, held_out in folds:
        tested = set(first["value"][held_out[first["row"]]])
        assert tested.isdisjoint(parts.take(np.flatnonzero(learned)).values_of("product")["value"])


def test_the_backtest_cannot_see_a_held_out_products_materials():
    """Every product has a material of its own, so only siblings can tell it."""
    table = parts_list(8)
    design = design_of(table.assign(material=table["product"]))
    result = backtest_materials(design, "counts", Options())
    assert [result.value(model, "hit@3") for model in ("counts", "by kind", "popularity")] == [0, 0, 0]
    assert result.value("counts with siblings", "hit@3") > 0.9


def test_without_products_the_backtest_holds_out_single_parts(monkeypatch):
    monkeypatch.setitem(training.RECIPES, "evidence", ("linear",))
    design = design_of(parts_list().drop(columns="product"))
    result = backtest_materials(design, "evidence", Options())
    assert "single parts" in result.notes[0]
    assert "evidence beats counting" in result.verdict
    assert list(result.predictions) == ["part", "rank", "material", "score"]
    assert result.predictions["part"].nunique() == len(design.parts)
    few = replace(design.parts, uses=design.parts.uses[:5])
    with pytest.raises(RecommenderError, match="needs 30 parts"):
        backtest_materials(replace(design, parts=few), "auto", Options())
