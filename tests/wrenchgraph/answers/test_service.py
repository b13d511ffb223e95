"""A part's function and service, bans, wishes and the review, through `Plant`."""

import pandas as pd
import pytest
from click.testing import CliRunner

from jobs.workspace import Workspace
from wrenchgraph import Plant, WrenchgraphError
from wrenchgraph.cli import main

OWN = pd.DataFrame(
    {
        "material": ["Compound 1", "Compound 2", "Compound 3", "NBR"],
        "family": "elastomer",
        "resists": [
            "diesel, petrol: excellent to 60 °C; Cutwell 7",
            "acetone; fuel: poor",
            None,
            "diesel: fair",
        ],
        "Brake fluid": [None, "A", "D", None],
        "supplier": ["Acme", "Acme", "Other", None],
        "max temp (degC)": 150,
    }
)
PARTS = pd.DataFrame(
    [
        ("P1", "fuel pump seal", "EPDM 70 Shore A", None, None),
        ("P2", "fuel pump seal", "EPDM 70 Shore A", None, None),
        ("P3", "mounting bracket", "1.4301", "yield_strength >= 150 MPa", None),
        ("P4", "hose fitting", "CuZn39Pb3", None, None),
        ("P5", "cover screw", "42CrMo4 +QT", None, "cadmium plated"),
        ("P6", "lever", "EN AW-6082 T4", "yield_strength >= 200 MPa", None),
        ("P7", "=knob", "Wonderlon", None, None),
        ("P8", "shaft seal", "rubber", "resists = mineral oil", None),
    ],
    columns=["part", "name", "material", "requires", "finish"],
).assign(product=["Pump"] * 7 + ["Gearbox"])


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    with Plant.open(tmp_path_factory.mktemp("home"), neo4j=False) as plant:
        plant.load_starter_catalogue()
        yield plant


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "bans.csv").write_text("banned,reason\nlead,RoHS\nCd,RoHS\nPOM,formaldehyde\nunobtanium,\n")
    with Plant.open(home, neo4j=False) as plant:
        plant.load_starter_catalogue()
        plant.ingest(PARTS, "parts")
        plant.ingest(home / "bans.csv")
        yield plant


def ranked(plant, *part, **question):
    return plant.materials(*part, **question).dropna(subset="rank")["material"].tolist()


def standings(plant, **question):
    return dict(plant.materials(**question)[["material", "standing"]].to_numpy())


@pytest.mark.parametrize(
    ("name", "first", "never"),
    [
        ("fuel rail seal", "FKM", "EPDM|Natural|Silicone"),
        ("SEAL, BRK CALIPER PISTON", "EPDM", "NBR|FKM"),
        ("exhaust manifold", "SiMo", "PA|Alumin"),
        ("gas turbine blade", "Alloy 7", "D2|440C"),
        ("drinking water fitting", "Lead-free|316", "C360|CW6"),
        ("pump rear housing", "Grey iron", "52100|wire"),
        ("motor terminal", "Brass", "PA|foam"),
        ("sight glass", "Borosilicate", "steel"),
        ("cable tie, outdoors", "PA66, UV", "^PP$|^PA66$"),
        ("hot oil hose, 150 C", "FKM|AEM", "^NBR"),
        ("fuel pump bracket", "DC04", "FKM"),
        ("98% sulphuric acid gasket", "PTFE|FKM", "EPDM"),
    ],
)
def test_a_name_alone_gives_a_sound_list(starter, name, first, never):
    found = pd.Series(ranked(starter, name=name))
    assert found[:1].str.contains(first).any()
    assert not found.str.contains(never).any()


def test_what_was_inferred_is_shown_and_gives_way_to_what_is_stated(starter):
    about = starter.materials(name="fuel seal").attrs
    assert (about["kind"], about["functions"]) == ("seal", ["seals"])
    assert {"text": "resists = diesel", "because": "'fuel' in the name"}.items() <= about["limits"][
        -1
    ].items()
    assert ranked(starter, name="fuel seal", attributes={"medium": "brake fluid"})[0] == "EPDM"
    assert "EPDM" in ranked(starter, name="fuel seal", attributes={"service": "none"})
    assert "NBR" not in ranked(starter, name="seal", attributes={"temperature": "300 F"})


def test_an_unknown_kind_of_part_gets_no_guess(starter):
    found = starter.materials(name="seal frobnicator")
    assert found.empty
    assert "'frobnicator' is no kind of part" in found.attrs["notes"][0]
    assert ranked(starter, name="frobnicator", attributes={"function": "conducts"})[0].startswith("Brass")


@pytest.mark.parametrize("name", ["frobnicator plate", "water pump lever"])
def test_an_unclear_service_is_said_and_puts_first_what_does_not_rust(starter, name):
    found = starter.materials(name=name)
    assert found["material"].iloc[0].startswith("AISI 304")
    assert any(note.startswith("Its service is unclear") for note in found.attrs["notes"])
    assert "steel" in ranked(starter, name=name, attributes={"service": "indoors"})[0]


def test_a_strength_with_a_temperature_is_the_strength_when_hot(starter):
    cold = ["yield_strength >= 100 MPa", "material = PA66-GF30"]
    assert ranked(starter, require=cold) == ["PA66-GF30"]
    hot = starter.materials(require=[*cold, "temperature = 120 C"])
    assert hot.empty
    assert any(
        "PA66-GF30 has yield_strength" in note and "at 120 degC" in note for note in hot.attrs["notes"]
    )


def test_wishes_order_what_suits_the_part(starter):
    lightest = " ".join(ranked(starter, name="bracket", prefer="light")[:4])
    assert "Aluminium" in lightest
    assert "steel" not in lightest
    assert "Flexible graphite" not in ranked(starter, name="fuel seal", prefer="light")
    assert "steel" in ranked(starter, name="bracket", prefer=["cheap"])[0]
    assert ranked(starter, name="lever", prefer=["light", "strong"])[0].startswith(
        ("Carbon fibre", "Titanium", "Aluminium")
    )
    assert (
        starter.materials(name="bracket", by="co2").dropna(subset="rank")["by_value"].is_monotonic_increasing
    )


def test_a_substitute_keeps_the_function(starter):
    assert set(starter.materials(like="FKM")["family"]) == {"elastomer"}
    assert not any("EPDM" in one for one in ranked(starter, name="fuel seal", like="NBR"))
    assert "ABS" not in ranked(starter, like="PC", top=50)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"require": "resists = deisel"}, "Did you mean diesel"),
        ({"require": "food_contakt = yes"}, "Did you mean food_contact"),
        ({"require": "contains != laed"}, "Did you mean lead"),
        ({"require": "resists = 70% caustic soda"}, "caustic soda above 50"),
        ({"name": "seal", "attributes": {"medium": "deisel"}}, "Did you mean diesel"),
        ({"name": "seal", "attributes": {"function": "flies"}}, "Choose from seals"),
        ({"name": "seal", "prefer": "pretty"}, "Choose from light"),
    ],
)
def test_a_misspelt_word_is_an_error_and_never_screens_nothing(starter, question, message):
    with pytest.raises(WrenchgraphError, match=message):
        starter.materials(**question)


def test_a_companys_own_ratings_win_on_both_stores(store, tmp_path):
    plant = Plant(Workspace(tmp_path, store))
    plant.ingest(OWN, "materials")
    assert standings(plant, require="resists = diesel") == {
        "Compound 1": "passes",
        "Compound 3": "unverified",
    }
    assert ranked(plant, require="resists = petrol at 80 C") == []
    assert ranked(plant, require="resists = cutwell 7; supplier = acme") == ["Compound 1"]
    assert ranked(plant, name="brake seal") == ["Compound 2"]
    assert ranked(plant, name="oil seal") == ["NBR"]  # as is typical of the grade

    plant.ingest(pd.DataFrame({"part": ["S"], "name": "diesel seal", "material": "Compound 1"}), "parts")
    plant.refresh("materials")
    triples = {tuple(row) for row in plant.export("triples")[["head", "relation", "tail"]].to_numpy()}
    assert {
        ("S", "EXPOSED_TO", "diesel"),
        ("S", "PERFORMS", "seals"),
        ("Compound 1", "RESISTS", "diesel"),
    } <= triples
    assert ("NBR", "RESISTS", "diesel") not in triples

    ban = plant.ingest(pd.DataFrame({"banned": ["Compound 1"]}), "bans")
    assert plant.review()["standing"].tolist() == ["fails"]
    assert plant.export("materials").empty
    plant.unload(ban.load)
    assert plant.review()["standing"].tolist() == ["passes"]


def test_an_unreadable_rating_rejects_its_row(embedded_store, tmp_path):
    table = pd.DataFrame({"material": ["A", "B"], "resists": ["diesel", "diesel: so-so"]})
    report = Plant(Workspace(tmp_path, embedded_store)).ingest(table, "materials")
    assert (report.added, report.rejected) == (1, 1)


def test_the_review_says_what_is_wrong_the_worst_first(company):
    review = company.review().set_index("part")
    assert review["standing"].to_dict() == {
        **dict.fromkeys(["P1", "P2", "P4", "P5"], "fails"),
        **dict.fromkeys(["P6", "P7"], "unverified"),
        "P8": "partly",
        "P3": "passes",
    }
    assert list(review.index) == ["P1", "P2", "P4", "P5", "P6", "P7", "P8", "P3"]
    assert review.loc["P3", ["material", "grade", "match"]].tolist() == [
        "1.4301",
        "AISI 304, annealed",
        "exact",
    ]
    assert review.loc["P6", "match"] == "near"
    assert review["grade"][["P7", "P8"]].isna().all()
    for part, words in {"P1": "resists = petrol", "P4": "no lead (RoHS)", "P5": "cadmium plated"}.items():
        assert words in review.loc[part, "reasons"][0]
    assert review.loc["P1", "substitutes"][0] == "FKM"
    assert not any("CW61" in one or "POM" in one for one in review.loc["P4", "substitutes"])
    assert "'unobtanium' matches no material" in company.review().attrs["notes"][-1]
    assert company.review(product="gearbox")["part"].tolist() == ["P8"]


def test_a_misspelt_limit_in_a_parts_list_is_named_and_never_passes(embedded_store, tmp_path):
    plant = Plant(Workspace(tmp_path, embedded_store))
    limits = ["contains != leed", "resists = deisel"]
    parts = pd.DataFrame({"part": ["A", "B"], "name": "nut", "material": "CW614N", "requires": limits})
    plant.ingest(parts, "parts")
    review = plant.review()
    assert set(review["standing"]) == {"unverified"}
    assert "Did you mean diesel?" in review["reasons"].iloc[1][0]


def test_an_unrated_chemical_is_screened_as_its_like_but_cannot_be_required(starter):
    found = starter.materials(name="hexane pump seal")
    assert "EPDM" not in set(found["material"])
    assert found["margins"].iloc[0][0]["text"].startswith("hexane is not rated; petrol: excellent")
    with pytest.raises(WrenchgraphError, match="no material is rated against hexane"):
        starter.materials(require=["resists = hexane"])


def test_a_parts_own_look_up_begins_with_its_failing_material(company):
    found = company.materials("P1")
    assert found.attrs["notes"][0].startswith("Its present material, EPDM 70 Shore A, fails")
    assert found.set_index("material").loc["EPDM", "standing"] == "disputed"  # the other fuel seal is of it
    assert company.materials("P3").attrs["warning"] is None


def test_the_review_command_writes_a_workbook(company, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(
            main, ["--home", str(company.home), "review", *arguments], catch_exceptions=False
        )

    assert "Fails: 4" in run().stdout
    run("--out", str(tmp_path / "review.xlsx"))
    sheet = pd.read_excel(tmp_path / "review.xlsx", engine="calamine").set_index("part")
    assert sheet.loc["P7", "name"] == "=knob"
    assert sheet.loc["P1", "substitutes"].startswith("FKM; ")


def test_a_figure_that_a_whole_family_misses_is_named_once(embedded_store, tmp_path):
    plant = Plant(Workspace(tmp_path, embedded_store))
    plant.ingest(pd.DataFrame({"part": ["B"], "name": "busbar", "material": "plastic"}), "parts")
    assert plant.review()["reasons"][0] == [
        "needs electrical_conductivity >= 5 MS/m (inferred: it conducts): no"
    ]
