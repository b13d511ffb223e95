import pytest

from jobs.tasks.materials.typical import typical_catalogue
from recommender.materials.assessment import Case, assess_one
from recommender.materials.knowledge.limits import media_named
from recommender.materials.knowledge.ratings import EXCELLENT
from recommender.materials.knowledge.rules import rules
from recommender.materials.knowledge.service import read_service
from recommender.materials.knowledge.wording import read_name
from tests.material_lists import design_of


def test_the_rules_name_only_grades_and_media_that_the_starter_catalogue_has():
    reference, known = design_of().reference, rules()
    lists = [
        *(one.usual for one in known.kinds.values()),
        *(one.favours for one in known.conditions.values()),
    ]
    assert all(len(reference.places_of(names)) >= bool(names) for names in [*lists, *known.groups.values()])
    assert {medium for one in known.conditions.values() for medium in (*one.media, *one.akin)} == {
        *typical_catalogue().ratings.media
    }


def test_every_kind_has_a_usual_grade_that_passes_its_own_service():
    grades = typical_catalogue().ids
    design = design_of(materials={name: {"source": "starter"} for name in grades})
    for kind in {one.name: one for one in rules().kinds.values()}.values():
        service = read_service(kind.name, (), ())
        assessed = assess_one(design, Case(service))
        assert service.kind == kind
        assert (assessed.passes & (assessed.usual > 0)).any(), kind.name


@pytest.mark.parametrize(
    ("text", "kind", "conditions", "celsius"),
    [
        ("O-RING, ACETONE SERVICE", "o ring", ["acetone"], ()),
        ("seal oil", "shaft seal", ["mineral oil"], ()),
        ("brake fluid reservoir LH", "reservoir", ["brake fluid"], ()),
        ("exhaust hanger", "exhaust hanger", [], ()),
        ("jackshaft", "shaft", [], ()),
        ("spring washer M10", "circlip", [], ()),
        ("440C bearing ball", "bearing", [], ()),
        ("pipe for steam at 392 °F", "boiler tube", ["steam"], (200,)),
        ("37% HCl valve, -20C", "valve body", ["concentrated hydrochloric acid"], (-20,)),
        ("seal wotsit", None, [], ()),
        ("GASKET EXHAUST MANIFOLD", "exhaust gasket", [], ()),
        ("SHAFT BILGE PUMP 20X300", "pump shaft", ["marine"], ()),
        ("GASKET WATER PUMP", "gasket", ["water"], ()),
        ("seal water line", "pipe", ["water"], ()),
        ("bearing housing cover", "bearing housing", [], ()),
        ("Kühlwasserschlauch", "coolant hose", ["coolant"], ()),
        ("Dichtung Kraftstoffpumpe", "seal", ["fuel"], ()),
        ("steering", None, [], ()),
        ("knives", "knife", [], ()),
        ("hydraulic pipe 250 bar", "hydraulic pipe", ["mineral oil", "high pressure"], ()),
        ("hearing aid shell", "device housing", [], ()),
        ("coke oven door seal, -40 to 121C", "oven seal", ["flame"], (-40, 121)),
        ("butyraldehyde hose, non-food", "hose", ["butyraldehyde"], ()),
        ("crutch tube", "bicycle frame", [], ()),
        ("support tube", "frame", [], ()),
        ("diffuser sheet", "lens", [], ()),
        ("lens tube", "tube", [], ()),
        ("glow plug tip", "radiant tube", ["turbine side"], ()),
        ("dialysis tubing", "medical tubing", ["clinical"], ()),
        ("ammonia coil", "exchanger tube", ["ammonia"], ()),
        ("exhaust fan housing", "housing", ["none"], ()),
        ("hot rolled plate", "plate", ["none"], ()),
        ("cone, BC-175C, PN 620C", "cabinet", [], ()),
    ],
)
def test_a_name_is_read_by_its_noun(text, kind, conditions, celsius):
    name = read_name(text)
    assert (name.kind and name.kind.name) == kind
    assert [one.name for _, one in name.conditions] == conditions
    assert name.celsius == celsius


def test_a_machines_usual_medium_gives_way_to_one_that_is_named():
    assert list(read_service("injector o-ring", (), ()).media) == ["diesel", "petrol"]
    assert list(read_service("AdBlue injector o-ring", (), ()).media) == ["urea solution"]


def test_a_medium_read_from_part_of_a_value_is_shown_as_inferred():
    assert read_service("seal", (("medium", "pine oil"),), ()).media == {"mineral oil": True}
    assert read_service("seal", (("medium", "gear oil"),), ()).media == {"mineral oil": False}


def test_an_approval_for_drinking_water_is_no_rating_against_water():
    typical = typical_catalogue()
    levels, _ = typical.ratings.of("water")
    assert levels[typical.ids.get_loc("Titanium grade 23, annealed")] == EXCELLENT


def test_a_product_lends_its_medium_only_to_parts_that_touch_it():
    setting = (("product", "Brake caliper"),)
    assert list(read_service("piston seal", setting, ()).media) == ["brake fluid"]
    assert not read_service("carrier bolt", setting, ()).media


@pytest.mark.parametrize(
    ("text", "media"),
    [
        ("Gasoline", ("petrol",)),
        ("fuel", ("petrol", "diesel")),
        ("diesel and hydraulic oil", ("diesel", "mineral oil")),
        ("10% sulphuric acid", ("sulfuric acid",)),
        ("sulfuric acid 96%", ("concentrated sulfuric acid",)),
        ("formic acid", ("formic acid",)),
        ("pine oil", ("pine oil",)),
        ("hexane", ("hexane",)),
        ("blood", ("blood",)),
    ],
)
def test_a_medium_is_never_taken_for_another(text, media):
    assert media_named(text) == media
