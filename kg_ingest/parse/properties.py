"""The properties that the product knows by name, and the units that people show them in."""

from dataclasses import dataclass

from kg_ingest.names import snake_case, squashed


@dataclass(frozen=True)
class Unit:
    """A value in this unit is `value * scale + offset` in the SI unit `si` ("" for a plain number)."""

    name: str
    si: str
    scale: float = 1.0
    offset: float = 0.0

    def to_si(self, value: float) -> float:
        # Rounded, so that 7.85 g/cm^3 and 7850 kg/m^3 are one value, and meet a limit alike.
        return float(f"{value * self.scale + self.offset:.12g}")

    def from_si(self, value: float) -> float:
        return (value - self.offset) / self.scale


PLAIN = Unit("", "")
PERCENT = Unit("%", "", 0.01)
_MPA = Unit("MPa", "Pa", 1e6)
_GPA = Unit("GPa", "Pa", 1e9)
_CELSIUS = Unit("degC", "K", offset=273.15)

# Each property's everyday unit, and its other names.
_KNOWN = {
    "yield_strength": (_MPA, "sy, ys, yield, yield str, yield stress, tensile yield strength, rp0.2"),
    "tensile_strength": (
        _MPA,
        "su, uts, rm, tensile, ult str, ultimate strength, ultimate tensile strength",
    ),
    "compressive_strength": (_MPA, "compression strength"),
    "flexural_strength": (_MPA, "bending strength"),
    "fatigue_strength": (_MPA, "endurance limit, fatigue limit"),
    "youngs_modulus": (
        _GPA,
        "young modulus, elastic modulus, modulus of elasticity, tensile modulus, e modulus, moe",
    ),
    "shear_modulus": (_GPA, "modulus of rigidity"),
    "density": (Unit("kg/m^3", "kg/m^3"), "den, rho, mass density"),
    "max_service_temperature": (
        _CELSIUS,
        "max service temp, maximum service temperature, service temperature max, max temp, "
        "max temperature, max operating temperature, maximum operating temperature",
    ),
    "min_service_temperature": (
        _CELSIUS,
        "min service temp, minimum service temperature, service temperature min, min temp, "
        "min temperature, min operating temperature, minimum operating temperature",
    ),
    "melting_point": (_CELSIUS, "melting temperature"),
    "elongation": (PERCENT, "a5, elongation at break"),
    "poissons_ratio": (PLAIN, "poisson ratio, poisson"),
    "fracture_toughness": (Unit("MPa*m^0.5", "Pa*m^0.5", 1e6), "kic, k1c"),
    "thermal_conductivity": (Unit("W/(m*K)", "W/(m*K)"), ""),
    "thermal_expansion": (
        Unit("um/(m*K)", "1/K", 1e-6),
        "cte, thermal expansion coefficient, coefficient of thermal expansion",
    ),
    "specific_heat": (Unit("J/(kg*K)", "J/(kg*K)"), "specific heat capacity"),
}
_CANONICAL = {
    squashed(alias): name
    for name, (_, aliases) in _KNOWN.items()
    for alias in (name, *aliases.split(", "))
    if alias
}
_EVERYDAY = {
    "Pa": _MPA,
    "K": _CELSIUS,
    "m": Unit("mm", "m", 1e-3),
    "1/K": _KNOWN["thermal_expansion"][0],
    "kg/m/s": Unit("mPa*s", "kg/m/s", 1e-3),
}

SI_UNITS = {name: unit.si for name, (unit, _) in _KNOWN.items()}


def property_name(name: str) -> str:
    """`Sy`, `yield_str` and `YieldStrength` are `yield_strength`; any other name is put in snake case."""
    return _CANONICAL.get(squashed(name)) or snake_case(name)


def display_unit(name: str, si_unit: str = "") -> Unit:
    """The unit to show a property in. One that is not known by name needs its SI unit."""
    if si_unit == "J" and ("torque" in name or "moment" in name):  # SI has one unit for it and for energy
        return Unit("N*m", "J")
    return _KNOWN[name][0] if name in _KNOWN else _EVERYDAY.get(si_unit, Unit(si_unit, si_unit))


def needs_unit(name: str, si_unit: str, value: float) -> bool:
    """An elongation of 0.2 is a fraction, but one of 5 could be 5 % or 500 %."""
    return bool(si_unit) or (display_unit(name) == PERCENT and value > 1)
