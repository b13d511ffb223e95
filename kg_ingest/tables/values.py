"""The other columns of parts and materials: numeric ones as ranges in SI, the rest as text."""

import re
from dataclasses import dataclass

import pandas as pd

from kg_ingest.errors import IngestError
from kg_ingest.names import listed, snake_case, split_brackets, squashed
from kg_ingest.parse.numbers import NUMBER, tidy_numbers
from kg_ingest.parse.properties import SI_UNITS, display_unit, needs_unit, property_name
from kg_ingest.parse.units import find_unit
from kg_ingest.recognise.headers import LINE_COLUMNS
from kg_ingest.tables.rows import Rows

NUMERIC_SHARE = 0.8  # a column with fewer numbers than this is text, unless its header says otherwise

_ENDS = {"low": "low", "min": "low", "minimum": "low", "high": "high", "max": "high", "maximum": "high"}
_IDENTIFIER = r"(.*_)?(id|no|nr|number|code|rev|revision|grade|series|alloy|type|class|model)"
_CELL = (
    rf"^(?P<before>[<>]=?|[≤≥~≈]|(?i:max|min)\.?|up to)?\s*(?P<first>{NUMBER})"
    rf"(?:\s*(?:-|\u2013|to|\.\.\.?|…)\s*(?P<second>{NUMBER})|\s*(?:±|\+/-)\s*(?P<margin>{NUMBER}))?"
    r"\s*(?P<unit>[^\d\s.,+-].*?|1/.+?)??(?:\s*(?<=[\s\d])(?P<after>(?i:max|min))\.?)?$"
)


@dataclass(frozen=True)
class _Column:
    name: str
    property: str
    end: str | None  # low or high, where two columns give a range
    unit: str | None  # from an option or the header
    unit_column: str | None


def read_other_columns(rows: Rows) -> tuple[dict[str, pd.DataFrame], dict[str, pd.Series]]:
    """Each property's `low`, `high` and SI `unit` for each row, and the columns that stay text."""
    values: dict[str, pd.DataFrame] = {}
    taken: dict[tuple[str, str], str] = {}
    texts = {}
    columns = _columns(rows)
    comma_rows = _comma_rows(rows, columns)
    for column in columns:
        table, rest = _read(rows, column, comma_rows)
        if rest.notna().any():
            texts[column.name] = rest
        if table is None:
            continue
        for end in [column.end] if column.end else ["low", "high"]:
            if (other := taken.setdefault((column.property, end), column.name)) != column.name:
                raise IngestError(
                    f"{rows.sheet.name}: both {other} and {column.name} give {column.property}. "
                    f'Leave one out with --drop "{column.name}".'
                )
        values[column.property] = values.get(column.property, table).fillna(table)
        units = [unit for unit in (column.unit, column.unit_column) if unit]
        described = " in ".join([str(rows.pick(column.name)), *units[:1]])
        rows.report.columns.pop(column.name, None)
        earlier = rows.report.values.get(column.property)
        rows.report.values[column.property] = f"{earlier}; {described}" if earlier else described
    for name, table in values.items():
        if (swapped := table["low"] > table["high"]).any():
            low, high = table["low"], table["high"]
            values[name] = table.assign(low=low.mask(swapped, high), high=high.mask(swapped, low))
            lines = listed(rows.sheet.places["line"][swapped.index[swapped]].astype("str"))
            rows.report.notes.append(f"The two ends of {name} were the wrong way round on line {lines}.")
    return values, texts


def _columns(rows: Rows) -> list[_Column]:
    skipped = [squashed(name) for name in LINE_COLUMNS.split(", ")] if rows.table == "parts" else []
    names = [name for name in rows.others() if squashed(name) not in skipped or name in rows.picks]
    unit_columns = _unit_columns(rows, names)
    rows.used.update(unit_columns.values())
    names = [name for name in names if name not in unit_columns.values()]
    parsed = {name: _parse_header(name) for name in names}
    ranges = [base for _, base, end, _ in parsed.values() if end]
    columns = []
    for name, (whole, base, end, unit) in parsed.items():
        is_end = whole not in SI_UNITS and end and (base in SI_UNITS or ranges.count(base) > 1)
        known_as = base if is_end else whole
        source = str(rows.pick(name))
        stem = re.sub(rf"(?i)[ _]*({'|'.join(_ENDS)})$", "", source)
        unit = rows.given_unit(name, source, stem, known_as) or unit or _parse_header(source)[3]
        if unit is not None and find_unit(unit) is None:
            raise IngestError(f"{rows.sheet.name}, column {source}: '{unit}' is not a known unit.")
        unit_column = unit_columns.get(squashed(source)) or unit_columns.get(squashed(stem))
        columns.append(_Column(name, known_as, end if is_end else None, unit, unit_column))
    return columns


def _unit_columns(rows: Rows, names: list[str]) -> dict[str, str]:
    """`Length unit` belongs to Length, and a bare `Unit` to the nearest column of numbers before it."""
    found, headers = {}, list(rows.cells)
    sources = {str(rows.pick(name)) for name in names}
    for place, header in enumerate(headers):
        if match := re.fullmatch(r"(.*?)(units?|uom)(no\d+)?", squashed(header)):
            before = (
                h for h in reversed(headers[:place]) if h in sources and rows.cells[h].str.match(NUMBER).any()
            )
            owner = match[1] or squashed(next(before, ""))
            units = rows.cells[header].dropna().unique().tolist()
            is_units = match[1] or all(map(find_unit, units))  # a parts list's "each" and "pcs" are not
            if owner and is_units and any(squashed(h).startswith(owner) for h in sources - {header}):
                found[owner] = header
    return found


def _parse_header(header: str) -> tuple[str, str, str | None, str | None]:
    """The property if the header is one, the property and end if it is half of a range, and the unit."""
    name, unit = split_brackets(header)
    if not unit and (
        match := re.fullmatch(r"(?i)(.+?)(?:[ _]in)?[ _,]+(mm|cm|kg|[mg]pa|psi|ksi|deg_?[cf]|%)", name)
    ):
        name, unit = match[1], match[2]
    elif not unit and "," in name:
        name, _, unit = header.rpartition(",")
    is_known = property_name(name) in SI_UNITS
    if unit.lower() in _ENDS and is_known:
        name, unit = f"{name} {unit}", ""
    elif not is_known and not find_unit(unit):
        name, unit = header, ""
    base, _, last = snake_case(name).rpartition("_")
    return property_name(name), property_name(base), _ENDS.get(last) if base else None, unit.strip() or None


def _comma_rows(rows: Rows, columns: list[_Column]) -> pd.Series:
    """A catalogue has many authors: beside `11,7 MPa`, `96,000 W/m/K` is 96, whatever its column does."""
    found = pd.Series(False, index=rows.cells.index)
    for column in columns:
        if column.property in SI_UNITS and not rows.options.decimal:
            found |= rows.text(column.name).str.match("-?[0-9]+,[0-9]{1,2}( |$)")
    return found


def _read(rows: Rows, column: _Column, comma_rows: pd.Series) -> tuple[pd.DataFrame | None, pd.Series]:
    """The column's values, if it is numeric, and the cells that stay text."""
    written = rows.text(column.name)
    text = tidy_numbers(rows.filled(written))
    declared = bool(column.property in SI_UNITS or column.unit or column.unit_column or column.end)
    enough = 0 if declared else NUMERIC_SHARE * text.count()
    is_id = re.fullmatch(_IDENTIFIER, column.property) or text.str.match(r"0\d").any()
    if (is_id and not declared) or text.str.match(r".{0,6}\d").sum() < max(enough, not declared):
        return None, written
    parts = text.str.extract(_CELL)
    # Alone after a number, "min" is minutes, unless the column is known to hold something else.
    minutes = (parts["after"] == "min") & parts["unit"].isna() & (not declared)
    parts.loc[minutes, ["unit", "after"]] = ["min", None]
    spellings = (
        parts["unit"].fillna(rows.cells.get(column.unit_column, rows.nothing())).fillna(column.unit or "")
    )
    units = {spelling: find_unit(spelling) for spelling in spellings.unique().tolist()}
    si = spellings.map({spelling: unit.si for spelling, unit in units.items() if unit}).astype("str")
    si = si.where(parts["first"].notna())
    if si.count() < enough or (si.nunique() > 1 and not declared):
        return None, written

    ends = _ends(rows, column, parts, comma_rows)
    if not declared and (ends["low"] > ends["high"]).any():  # 17-4 and 2024-01 are no ranges
        return None, written
    si = si.where(ends.notna().any(axis=1))
    if declared:
        rows.reject_unread(column.name, text, si.isna(), "is not a number with a known unit")
        si = _one_dimension(rows, column, si, spellings, ends)
    for spelling, group in ends[si.notna()].groupby(spellings):
        if spelling and (unit := units[spelling]):
            ends.loc[group.index] = group.map(unit.to_si)
    return ends.where(si.notna(), axis=0).assign(unit=si), written.where(
        text.notna() & si.isna() & (not declared)
    )


def _ends(rows: Rows, column: _Column, parts: pd.DataFrame, comma_rows: pd.Series) -> pd.DataFrame:
    names = ["first", "second", "margin"]
    stacked = pd.concat([parts[name] for name in names], ignore_index=True)
    typed, comma = (
        pd.concat([mask] * len(names), ignore_index=True) for mask in (rows.typed(column.name), comma_rows)
    )
    comma &= stacked.str.fullmatch("-?[0-9]+,[0-9]+")
    stacked, typed = stacked.mask(comma, stacked.str.replace(",", ".")), typed | comma
    numbers = rows.read_numbers(column.name, stacked, typed).to_numpy().reshape(len(names), -1)
    first, second, margin = (pd.Series(values, index=parts.index) for values in numbers)
    limit = parts["before"].fillna(parts["after"]).str.lower()
    low = (first - margin.fillna(0)).mask(limit.str.match("<|≤|max|up") | (column.end == "high"))
    high = (second.fillna(first) + margin.fillna(0)).mask(limit.str.match(">|≥|min") | (column.end == "low"))
    return pd.DataFrame({"low": low, "high": high})


def _one_dimension(
    rows: Rows, column: _Column, si: pd.Series, spellings: pd.Series, ends: pd.DataFrame
) -> pd.Series:
    """Rows in another dimension than the property's are rejected."""
    if not si.count():
        return si
    wanted = SI_UNITS.get(column.property, si.mode().iloc[0])
    bare = si.notna() & (spellings == "")
    unitless = bare & needs_unit(column.property, wanted, ends[bare].max(axis=None))
    if unitless.any() and bare.sum() == si.count():
        raise IngestError(
            f"{rows.sheet.name}: column {rows.pick(column.name)} holds {column.property}, but in what unit? "
            f'Say so like --unit "{column.property}={display_unit(column.property, wanted).name}".'
        )
    in_brackets = (
        column.unit == "%" and "%" in column.name and not rows.given_unit(column.name, column.property)
    )
    if (
        in_brackets
        and column.property in SI_UNITS
        and ends.max(axis=None) < 1
        and rows.typed(column.name).any()
    ):
        raise IngestError(  # a cell that shows 12% holds 0.12
            f"{rows.sheet.name}: every value in {column.name} is below 1. Say whether they are fractions, "
            f'with --unit "{column.property}=1", or percentages, with --unit "{column.property}=%".'
        )
    rows.reject(unitless, f"{column.name} has no unit")
    rows.reject(si.notna() & (si != wanted), f"{column.name} cannot be in " + spellings)
    return si.where(si == wanted)
