import json

import pytest

from kg_ingest.errors import IngestError
from tests.kg_ingest.reading import Read, workbook


@pytest.fixture
def values(read):
    def values(header, cells, **options):
        return read(f"material\t{header}\nA\t{cells}", "materials.tsv", **options).values("a")

    return values


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Density (g/cm3)", "7.85"),
        ("DENSITY [KG/M3]", "7850"),
        ("Density, g/cm³", "7,85"),
        ("density", "7.85 g/cm^3"),
        ("den\tden_unit", "7850\tkg/m3"),
        ("density\tunit", "7.85\tg/cc"),
        ("Density low (kg/m3)\tDensity high (kg/m3)", "7850\t7850"),
    ],
)
def test_a_unit_may_stand_anywhere(values, header, cells):
    assert values(header, cells) == {"density": (7850, 7850, "kg/m^3")}


@pytest.mark.parametrize(
    ("header", "cells", "low", "high"),
    [
        ("Sy", "11,7 MPa", 11.7e6, 11.7e6),
        ("yield_str", "1000 pound/inches_squared", 6894757.29317, 6894757.29317),
        ("YieldStrength", "250 N/mm2", 250e6, 250e6),
        ("yield_strength_mpa", "250-300", 250e6, 300e6),
        ("Sy (MPa)", "250 to 300", 250e6, 300e6),
        ("Sy (MPa)", "250 ± 10", 240e6, 260e6),
        ("Sy (MPa)", "280 max", None, 280e6),
        ("Sy", ">= 0.28 GPa", 280e6, None),
        ("Sy", "280 MPa min", 280e6, None),
        ("Sy min (MPa)\tSy max (MPa)", "250\t", 250e6, None),
        ("Sy min (MPa)\tSy max (MPa)", "300\t250", 250e6, 300e6),
    ],
)
def test_a_property_is_a_range_in_si(values, header, cells, low, high):
    assert values(header, cells) == {"yield_strength": (low, high, "Pa")}


def test_temperatures_have_an_offset_and_their_differences_none(values):
    found = values("max temp\tmin temp (°C)\tCTE", "212 degrees_fahrenheit\t-40 to -20\t5 uin/in/degF")
    assert found == {
        "max_service_temperature": (373.15, 373.15, "K"),
        "min_service_temperature": (233.15, 253.15, "K"),
        "thermal_expansion": (9e-6, 9e-6, "1/K"),
    }


@pytest.mark.parametrize(("header", "cell", "unit"), [("density", "7850", "kg/m"), ("elongation", "12", "%")])
def test_a_known_property_without_a_unit_is_asked_about(values, header, cell, unit):
    with pytest.raises(IngestError, match=f'in what unit.*--unit "{header}={unit}'):
        values(header, cell)


def test_a_unit_can_be_given_for_a_column_or_its_property(values):
    expected = {"youngs_modulus": (2e11, 2e11, "Pa")}
    for name in ("E", "youngs_modulus"):
        assert values("E", "200", columns={"youngs_modulus": "E"}, units={name: "GPa"}) == expected
    with pytest.raises(IngestError, match="no column or property Youngs"):
        values("E", "200", units={"Youngs": "GPa"})


def test_a_spreadsheets_percentages_may_be_fractions(tmp_path):
    path = workbook(tmp_path / "materials.xlsx", Sheet=[["material", "Elongation (%)"], ["A", 0.12]])
    with pytest.raises(IngestError, match="fractions"):
        Read(path)
    assert Read(path, units={"elongation": "1"}).values("a") == {"elongation": (0.12, 0.12, "")}


def test_other_numbers_load_as_they_are_and_the_rest_are_attributes(read):
    parts = read("""
        part,name,assembly,Teeth,Hardness (HB),Drawing No,Finish,Wall,Alloy,Steel
        A,Gear,Drive,24,200,1001,zinc; oiled,2.5 mm,304 L,17-4
    """)
    assert parts.values("a") == {
        "teeth": (24, 24, ""),
        "hardness_hb": (200, 200, ""),
        "wall": (0.0025, 0.0025, "m"),
    }
    assert {(kind, value) for _, value, kind in parts.links("HAS", "kind")} == {
        ("assembly", "Drive"),
        ("drawing_no", "1001"),
        ("alloy", "304 L"),
        ("steel", "17-4"),
        ("finish", "zinc"),
        ("finish", "oiled"),
    }


def test_a_value_in_another_dimension_rejects_its_row(read):
    materials = read("material,density\nA,1 g/cm3\nB,2 g/cm3\nCord,3 g/m\nD,4 g/cm3\nE,heavy")
    assert materials["id"] == ["A", "B", "D"]
    assert materials.report.reasons == [
        "line 4: density cannot be in g/m",
        "line 6: density 'heavy' is not a number with a known unit",
    ]


def test_a_row_with_decimal_commas_keeps_them_among_rows_with_points(read):
    materials = read("material;Sy;thermal conductivity\nA;1.5 MPa;0.16 W/m/K\nB;11,7 MPa;96,000 W/m/K")
    assert materials.values("b")["thermal_conductivity"] == (96, 96, "W/(m*K)")


def test_two_columns_of_one_property_are_asked_about(values):
    with pytest.raises(IngestError, match=r'both Sy and Yield give yield_strength.*--drop "Yield"'):
        values("Sy\tYield", "1 MPa\t2 MPa")


def test_a_material_is_its_name_and_condition(read):
    materials = read(
        "material,condition,aliases,Sy\n4140,annealed,SCM440;42CrMo4,417 MPa\n4140,hardened,,1641 MPa"
    )
    assert materials["id"] == ["4140, annealed", "4140, hardened"]
    assert materials["aliases"] == ["42CrMo4; SCM440", None]


def test_requirements_are_checked_and_kept_in_si(read):
    parts = read("part,requires\nA,Sy >= 250 MPa; family != steel\nB,\nC,Sy >= 250")
    assert [need["value"] for need in json.loads(parts["wg_requirements"][0])] == [250e6, "steel"]
    assert parts.report.reasons == ["line 4: In 'Sy >= 250': yield_strength needs a unit, such as MPa."]


def test_a_decimal_comma_in_one_row_still_settles_its_column(read):
    materials = read("material;density (g/cm3)\nA;2,7\nB;7,850")
    assert materials.values("b")["density"] == (7850, 7850, "kg/m^3")
