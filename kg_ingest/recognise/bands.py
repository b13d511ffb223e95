"""A printed report names each machine once, in a row above its orders."""

from dataclasses import replace

from kg_ingest.read.sheets import Sheet
from kg_ingest.recognise.header_words import meanings

LABELLED = r"^([^:]{3,30}):\s*(.*)$"
MOST_CELLS = 4
SUBTOTAL = r"(?i)\b(?:sub-?)?(?:totals?|summe|zwischensumme)\b"


def unbanded(sheet: Sheet) -> Sheet:
    """With the machine as a column, and without the rows that only head or sum up a group."""
    cells = sheet.cells
    sparse = cells[cells.count(axis=1) <= min(MOST_CELLS, cells.shape[1] / 2)]
    if len(sparse) < 2 or len(sparse) > len(cells) / 2:
        return sheet
    filled = sparse.stack().dropna().astype("str").groupby(level=0)
    first = filled.first()
    label, inline = (part for _, part in first.str.extract(LABELLED).items())
    is_machine = {name: _names_a_machine(name) for name in label.dropna().unique()}
    heads = label.index[label.map(is_machine).eq(True)]
    # `Asset: P-1 - Feed pump`, or the id in the next cell.
    machines = inline.str.replace(r"\s+[-\u2013(].*", "", regex=True).replace("", None)
    machines = machines.fillna(filled.nth(1).droplevel(1))[heads]
    if len(heads) < 2 or (header := label[heads[0]]) in cells:
        return sheet
    kept = cells.index.difference(heads.union(first.index[first.str.contains(SUBTOTAL)]))
    cells = cells.assign(**{header: machines.reindex(cells.index).ffill()})
    tables = (
        table.loc[kept].reset_index(drop=True)
        for table in (cells, sheet.typed.assign(**{header: False}), sheet.places)
    )
    cells, typed, places = tables
    note = f"{header} is taken from the {len(heads):,} rows that head its orders."
    return replace(sheet, cells=cells, typed=typed, places=places, notes=[*sheet.notes, note])


def _names_a_machine(label: str) -> bool:
    has = meanings(label)
    return bool(has & {"machine", "thing", "unit"}) and has <= {
        "machine",
        "thing",
        "unit",
        "id",
        "code",
        "name",
    }
