import pytest

from kg_ingest.errors import IngestError
from kg_ingest.parse.requirements import parse_requirements
from kg_ingest.parse.spellings import UNIT_WORDS
from kg_ingest.parse.units import find_unit, read_quantity


@pytest.mark.parametrize(
    ("si", "value", "spellings"),
    [
        ("J", 1, "Nm, N·m, N.m, N-m, N m"),
        ("J", 1.355818, "ft-lb, lb·ft, ft lbf, FT-LBS"),
        ("Pa", 1e6, "mpa, MPA, Mpa, mPa, N/mm², N/MM2, megapascals"),
        ("Pa", 98066.5, "kg/cm2, kgf/cm²"),
        ("Pa", 1e5, "bar, BAR, barg"),
        ("Pa", 6894.757, "PSI, psig, lb/in², lb/sq in"),
        ("kg/m/s", 1e-3, "mPa·s, mPas, mPa.s, mPa s, cP"),
        ("W/(m*K)", 1, "W/mK, W/m·K, W/m-K, W/m°C, W/(m K), W/m/K, W m-1 K-1, W·m⁻¹·K⁻¹, W/MK"),
        ("J/(kg*K)", 1e3, "kJ/kgK, J/g°C, J/g-°C, KJ/kg.K"),
        ("1/K", 1e-6, "µm/m·K, µm/m°C, um/mK, 10^-6/K, 10⁻⁶/°C, x10-6/K, 1e-6/K, ppm/°C, 10^-6 K^-1"),
        ("Pa*m^0.5", 1e6, "MPa√m, MPa·m½, MPa m^1/2, MPa.m0.5"),
        ("ohm*m", 1e-8, "µΩ·cm, µΩcm, microohm*cm"),
        ("kg/m^3", 1e3, "g/cc, gr/cm3, G/CM3, kg/L, g/ml, t/m3"),
        ("m", 25.4e-6, "mil, mils, thou"),
        ("m", 1e-3, "MM, mm., millimetres"),
        ("N", 1e3, "kN, KN"),
        ("s", 3600, "h, hrs, Hours"),
        ("K", 274.15, "C, °C, ºC, ℃, deg C, degrees_celsius"),
    ],
)
def test_each_spelling_of_a_unit(si, value, spellings):
    read = {spelling: read_quantity(f"1 {spelling}") for spelling in spellings.split(", ")}
    assert read == dict.fromkeys(read, (pytest.approx(value, rel=1e-6), si))


@pytest.mark.parametrize(
    "word", ["Ra", "pcs", "ea", "a", "Pb", "dB", "decibel", "mw", "class", "links", "per kg"]
)
def test_what_only_pint_takes_for_a_unit(word):
    assert find_unit(word) is None


def test_every_listed_unit_is_one():
    choices = [unit for units in UNIT_WORDS["unclear"].values() for unit in units]
    listed = [*UNIT_WORDS["symbols"].split(), *UNIT_WORDS["other_spellings"], *choices]
    assert [unit for unit in listed if not find_unit(unit)] == []


def test_an_unclear_symbol_names_its_meanings():
    with pytest.raises(IngestError, match=r"'gr' is unclear\. Write g or grain"):
        read_quantity("5 gr")


def test_a_limit_on_a_scale_holds_for_that_scale():
    for text in ("hardness >= 40 HRC", "hardness_hrc >= 40 HRC", "hardness_hrc >= 40"):
        (need,) = parse_requirements([text], {"hardness_hrc": "", "hardness_hb": ""})
        assert (need["property"], need["value"]) == ("hardness_hrc", 40)
    with pytest.raises(IngestError, match="no material has a property hardness_shore_a"):
        parse_requirements(["hardness_hrc >= 40 Shore A"], {"hardness_hrc": ""})
