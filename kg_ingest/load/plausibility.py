"""Material values that are probably a slip of a unit or a decimal point."""

from typing import Any

import numpy as np
import pandas as pd

from kg_ingest.parse.properties import display_unit

# Stiffness (GPa) and density (kg/m^3) hardly depend on the grade. By a word in the family's name.
FAMILY_RANGES = {
    "steel": {"youngs_modulus": (180, 220), "density": (7400, 8200)},
    "iron": {"youngs_modulus": (65, 215), "density": (6800, 7900)},
    "alumini?um": {"youngs_modulus": (65, 82), "density": (2500, 2950)},
    "copper|brass|bronze": {"youngs_modulus": (75, 155), "density": (7400, 9000)},
    "nickel": {"youngs_modulus": (150, 230), "density": (7900, 9300)},
    "titanium": {"youngs_modulus": (80, 125), "density": (4300, 4900)},
    "magnesium": {"youngs_modulus": (40, 48), "density": (1700, 1950)},
}
RANGE_MARGIN = 2.0

# For other families, and for strengths, the family's other members are the measure.
LEAST_MEMBERS = 5
LEAST_FACTOR = 8.0
LEAST_DEVIATIONS = 6.0


def odd_values(values: pd.DataFrame) -> list[dict[str, Any]]:
    """`values` has a row for each material and property: its family, SI unit, low and high."""
    values = values.assign(value=values[["low", "high"]].mean(axis=1)).dropna(subset=["family", "value"])
    values = values[values["value"] > 0]
    logs, family = np.log(values["value"]), [values["family"].str.casefold(), values["property"]]
    typical = logs.groupby(family).transform("median")
    off = (logs - typical).abs()
    allowed = (LEAST_DEVIATIONS * off.groupby(family).transform("median")).clip(lower=np.log(LEAST_FACTOR))
    odd = (off > allowed) & (logs.groupby(family).transform("size") >= LEAST_MEMBERS)
    odd &= values["unit"].isin(["Pa", "kg/m^3"])  # elongation or resistivity varies too freely
    typical = np.exp(typical)
    for word, ranges in FAMILY_RANGES.items():
        for name, ends in ranges.items():
            low, high = map(display_unit(name).to_si, ends)
            members = values["family"].str.contains(word, case=False) & (values["property"] == name)
            odd = odd.mask(members, ~values["value"].between(low / RANGE_MARGIN, high * RANGE_MARGIN))
            typical = typical.mask(members, (low + high) / 2)
    return [_described(row) for row in values.assign(typical=typical)[odd].to_dict("records")]


def _described(row: dict[str, Any]) -> dict[str, Any]:
    unit = display_unit(row["property"], row["unit"])
    figures = {name: float(f"{unit.from_si(row[name]):.3g}") for name in ("value", "typical")}
    return {name: row[name] for name in ("material", "family", "property")} | figures | {"unit": unit.name}
