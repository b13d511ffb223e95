"""What a review fails on a real parts list, and what it does not."""

import pandas as pd
import pytest

from wrenchgraph import Plant

CASES = [
    ("fuel seal", "EPDM", {}, "fails"),
    ("fuel seal kit", "EPDM; steel", {"process": "bought in"}, "fails"),
    ("brake fluid seal", "NBR", {}, "fails"),
    ("exhaust manifold", "nylon", {}, "fails"),
    ("exhaust manifold", "plastic", {}, "fails"),
    ("drinking water fitting", "CW617N", {"finish": "nickel plated"}, "fails"),
    ("power cord", "PVC", {"requires": "max_service_temperature >= 150 degC"}, "fails"),
    ("power cord", "rubber", {"function": "conducts"}, "fails"),
    ("motor terminal", "PA66", {}, "fails"),
    ("slicer blade", "POM", {}, "fails"),
    ("outdoor bracket", "S235JR", {}, "fails"),
    ("outdoor bracket", "S235JR", {"finish": "uncoated"}, "fails"),
    ("outdoor bracket", "S235JR", {"finish": "powder coated"}, "unverified"),
    ("tail stabiliser", "foam", {}, "unverified"),
    ("frobnicator blade", "6061-T6", {}, "unverified"),
    ("fuel seal", "rubber", {}, "partly"),
    ("power cord", "rubber", {}, "passes"),
    ("switch", "metal", {}, "passes"),
    ("sight glass assembly", "316L", {}, "passes"),
    ("battery terminal", "PP", {"process": "purchased"}, "passes"),
    ("housing", "ABS; TPE-S", {}, "passes"),
    ("pump mount", "NBR", {}, "passes"),
    ("coil bobbin", "plastic", {}, "passes"),
    ("transition cone, styrene", "polystyrene", {}, "passes"),
    ("nose block", "balsa", {}, "passes"),
]


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    parts = [
        {"part": f"P{number:02}", "name": name, "material": material, **more}
        for number, (name, material, more, _) in enumerate(CASES)
    ]
    with Plant.open(tmp_path_factory.mktemp("home"), neo4j=False) as plant:
        plant.load_starter_catalogue()
        plant.ingest(pd.DataFrame(parts), "parts")
        yield plant


@pytest.fixture(scope="module")
def review(plant):
    return plant.review()


def test_a_parts_own_look_up_warns_where_the_review_fails_it(plant, review):
    warned = {part for part in review["part"] if "fails:" in " ".join(plant.materials(part).attrs["notes"])}
    assert warned == set(review["part"][review["standing"] == "fails"])


@pytest.mark.parametrize(("number", "case"), enumerate(CASES), ids=[f"{one[0]} in {one[1]}" for one in CASES])
def test_only_an_unfit_choice_fails(review, number, case):
    assert review.loc[review["part"] == f"P{number:02}", "standing"].iloc[0] == case[-1]


def test_what_fails_on_its_noun_alone_comes_after_the_sure_failures(review):
    failed = review.loc[review["standing"] == "fails", "name"].tolist()
    assert failed.index("motor terminal") > failed.index("outdoor bracket")


def test_a_function_that_is_not_held_against_a_material_is_named(review):
    reasons = review.set_index(["name", "material"])["reasons"].to_dict()
    assert reasons["housing", "TPE-S"] == ["it carries load by its ABS"]
    assert "bought-in" in reasons["switch", "metal"][0]


def test_a_sound_material_gets_no_substitute_of_another_class(review):
    substitutes = review.set_index("name")["substitutes"]
    assert not any("steel" in one for one in substitutes["nose block"])
    assert all(one.startswith(("P", "LCP")) for one in substitutes["coil bobbin"])
