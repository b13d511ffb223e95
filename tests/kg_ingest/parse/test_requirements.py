import subprocess
import sys

import pytest

from kg_ingest.errors import IngestError
from kg_ingest.parse.properties import SI_UNITS, display_unit
from kg_ingest.parse.requirements import parse_requirements
from kg_ingest.parse.units import find_unit, read_quantity


@pytest.mark.parametrize(
    ("text", "name", "operator", "value", "typed"),
    [
        ("yield_strength >= 36 ksi", "yield_strength", ">=", 248.2113e6, 36),
        ("Density<3 g/cm^3", "density", "<", 3000, 3),
        ("max service temp ≥ 248 °F", "max_service_temperature", ">=", 393.15, 248),
        ("min_service_temperature <= -40 C", "min_service_temperature", "<=", 233.15, -40),
        ("UTS > 11,7 mpa", "tensile_strength", ">", 11.7e6, 11.7),
        ("elongation >= 10 %", "elongation", ">=", 0.1, 10),
        ("price == 2.125", "price", "=", 2.125, 2.125),
    ],
)
def test_a_limit_is_in_si_and_can_be_shown_as_typed(text, name, operator, value, typed):
    (need,) = parse_requirements([text], {"price": ""})
    assert (need["text"], need["property"], need["operator"]) == (text, name, operator)
    assert need["value"] == pytest.approx(value)
    assert (need["value"] - need["offset"]) / need["scale"] == pytest.approx(typed)


def test_a_text_may_hold_several():
    needs = parse_requirements(["process = injection molding; family != steel;"], {})
    assert [(need["operator"], need["value"]) for need in needs] == [
        ("=", "injection molding"),
        ("!=", "steel"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("yeild_strength >= 250 MPa", "Did you mean yield_strength"),
        ("yield_strength >= 250 kg", "units such as MPa, not in kg"),
        ("yield_strength >= 250", "needs a unit"),
        ("elongation >= 10", "needs a unit, such as %"),
        ("yield_strength >= 250 wobbles", "'wobbles' is not a known unit"),
        ("yield_strength >= 1,250 MPa", "two ways"),
        ("yield_strength >= 1e999 MPa", "not a number"),
        ("yield_strength >= 1 Pa^9^9^9^9", "not a known unit"),
        ("strong", "Write it like"),
        ("process > casting", "= or !="),
    ],
)
def test_a_wrong_requirement_is_explained(text, message):
    with pytest.raises(IngestError, match=message):
        parse_requirements([text], {})


def test_one_value_is_one_float_in_any_unit():
    assert read_quantity("2.5 mm") == (0.0025, "m")
    assert read_quantity("7.85 g/cm3") == read_quantity("7850 kg/m^3")
    assert read_quantity("212 degF") == read_quantity("100 degC") == read_quantity("373.15 K")


@pytest.mark.parametrize("name", [name for name in SI_UNITS if display_unit(name).name])
def test_each_everyday_unit_agrees_with_pint(name):
    ours = display_unit(name)
    pints = find_unit(f"({ours.name})")  # in brackets, so that it is not looked up in the same table
    assert (pints.si, pints.scale, pints.offset) == (ours.si, ours.scale, ours.offset)


def test_pint_is_loaded_only_for_a_unit_that_needs_it():
    code = (
        "import sys, kg_ingest.load, kg_ingest.parse.requirements as r;"
        "r.parse_requirements(['Sy > 250 MPa'], {}); sys.exit('pint' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
