"""Which table a sheet holds, and which column is which field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kg_ingest.errors import IngestError
from kg_ingest.names import listed, nearest, split_brackets, squashed
from kg_ingest.options import Pick, ReadOptions
from kg_ingest.parse.properties import SI_UNITS, property_name
from kg_ingest.read import limits
from kg_ingest.read.files import Recognise
from kg_ingest.read.sheets import Sheet
from kg_ingest.recognise.headers import TABLES, VENDORS


@dataclass
class Layout:
    table: str
    vendor: str | None
    picks: dict[str, Pick] = field(default_factory=dict)
    doubts: dict[str, list[Pick]] = field(default_factory=dict)  # fields that several columns could be

    def has(self, name: str) -> bool:
        return name in self.picks or name in self.doubts

    @property
    def missing(self) -> list[str]:
        return [need for need in TABLES[self.table].required if not any(map(self.has, need.split("|")))]


def header_recogniser(options: ReadOptions) -> Recognise:
    lists = [f"{name}, {others}" for table in TABLES.values() for name, others in table.fields.items()]
    lists += [names for vendor in VENDORS.values() for names in vendor.fields.values()]
    known = {name for names in lists for name in _names(names)}
    for choice in options.columns.values():
        known.update(map(squashed, [str(choice), *_as_pick(choice).columns]))
    return lambda row: len(known.intersection(_bare(cell.strip()[:200]) for cell in row[: limits.COLUMNS]))


def check_columns_exist(options: ReadOptions, sheets: Sequence[Sheet]) -> None:
    """An option holds for the files that have its columns. One that holds for none is a mistake."""
    choices = [*options.columns.values(), *(Pick(first=(name,)) for name in (*options.keep, *options.skip))]
    headers = dict.fromkeys(header for sheet in sheets for header in sheet.cells)
    for choice in choices:
        if not any(_found(choice, sheet) for sheet in sheets):
            columns = _as_pick(choice).columns
            absent = next((name for name in columns if not sheets[0].find(name)), str(choice))
            files = listed(dict.fromkeys(sheet.file for sheet in sheets))
            raise IngestError(f"{files}: there is no column '{absent}'. {nearest(absent, headers)}")


def named_table(name: str) -> str | None:
    return next((table for table in TABLES if squashed(table) == squashed(name)), None)


def find_layout(sheet: Sheet, table: str | None, options: ReadOptions) -> Layout:
    """The layout may still lack a field or have doubts: see `check_layout`."""
    if table:
        return _layout(sheet, table, options)
    layouts = {name: _layout(sheet, name, options) for name in TABLES}
    orders = layouts["work_orders"]
    # Work orders with a header that is not known must never pass for a list of machines or parts.
    like_orders = orders.has("work_order") or orders.has("date") or orders.has("downtime_hours")
    for layout in layouts.values():
        if layout.missing:
            continue
        if not TABLES[layout.table].signs:
            return layout
        if not (like_orders and (orders.has("machine") or layout.table == "failures")) and _shows(
            layout, sheet
        ):
            return layout
    if len(orders.picks) + len(orders.doubts) >= 2:
        return orders
    raise IngestError(
        f"{sheet.name}: cannot tell which table this is from its columns ({listed(sheet.cells, 30)}). "
        f"If it holds work orders, name their columns with {_maps(orders.missing)}. "
        f"Otherwise name its table with --as ({', '.join(TABLES)})."
    )


def check_layout(layout: Layout, sheet: Sheet) -> None:
    if missing := layout.missing:
        raise IngestError(
            f"{sheet.name}: read as {layout.table}, it has no column for "
            f"{' and none for '.join(need.replace('|', ' or ') for need in missing)}. "
            f"Its columns are {listed(sheet.cells, 30)}. "
            f"Name what is missing with {_maps(missing)}, or another table with --as."
        )
    for name, picks in layout.doubts.items():
        choices = " or ".join(
            f'--map "{name}={"|".join(pick.first) or "+".join(pick.join)}"' for pick in picks
        )
        raise IngestError(f"{sheet.name}: more than one column could be the {name}. Choose with {choices}.")


def _maps(missing: list[str]) -> str:
    """Of fields that stand in for one another, the first is a code and the last is text."""
    choices = [need.split("|") for need in missing]
    texts = [f" (for free text, --map {fields[-1]}=COLUMN)" * (len(fields) > 1) for fields in choices]
    return " ".join(f"--map {fields[0]}=COLUMN{text}" for fields, text in zip(choices, texts, strict=True))


def _shows(layout: Layout, sheet: Sheet) -> bool:
    table = TABLES[layout.table]
    if layout.table == "materials" and any(
        property_name(split_brackets(h)[0]) in SI_UNITS for h in sheet.cells
    ):
        return True
    stem = squashed(Path(sheet.file).stem)
    return any(map(layout.has, table.signs.split(", "))) or any(w in stem for w in _names(table.file_words))


def _layout(sheet: Sheet, table: str, options: ReadOptions) -> Layout:
    present = set(map(squashed, sheet.cells))
    vendors = (name for name, vendor in VENDORS.items() if present.intersection(_names(vendor.marks)))
    layout = Layout(table, next(vendors, None) if table == "work_orders" else None)
    fields = {squashed(name): name for name in TABLES[table].fields} | {"downtime": "downtime_hours"}
    for name, choice in options.columns.items():
        if pick := _found(choice, sheet):
            layout.picks[fields.get(squashed(name), name)] = pick
    # A column that is only a part of one field, as the site is of a machine's id, may still be another.
    taken = {pick.columns[0] for pick in layout.picks.values() if len(pick.columns) == 1}
    misleading = _names(VENDORS[layout.vendor].misleading) if layout.vendor else []
    free = {h: _bare(h) for h in sheet.cells if h not in taken and squashed(h) not in misleading}
    for name in TABLES[table].fields:
        if name not in layout.picks and (picks := _candidates(layout, name, free, sheet)):
            if len(picks) == 1:
                layout.picks[name] = picks[0]
            else:
                layout.doubts[name] = picks
    return layout


def _candidates(layout: Layout, name: str, free: dict[str, str], sheet: Sheet) -> list[Pick]:
    """The field's own name wins, then its vendor's names, then any other that is known."""
    vendors = VENDORS if layout.table == "work_orders" else {}
    chains = {vendor: known.fields.get(name, "") for vendor, known in vendors.items()}
    vendors_own = chains.get(layout.vendor or "", "")
    others = [*TABLES[layout.table].fields[name].split(", "), *chains.values()]
    # Odoo has a Description beside the text that matters. A site becomes part of the id in Maximo alone.
    yields = squashed(name) in _names(vendors_own) or (name == "site" and layout.vendor != "IBM Maximo")
    for tier in ([] if yields else [name], [vendors_own], others):
        picks = [pick for chain in tier for pick in _chain_picks(chain, free, sheet, layout.vendor)]
        picks = [a for a in picks if not any(set(a.columns) < set(b.columns) for b in picks)]
        if picks:
            return list({pick.columns: pick for pick in picks}.values())
    return []


def _chain_picks(chain: str, free: dict[str, str], sheet: Sheet, vendor: str | None) -> list[Pick]:
    """One pick for a chain of names, or one for each column where a header is repeated."""
    found = [[header for header, bare in free.items() if bare == name] for name in _names(chain)]
    for headers in found:
        if len(headers) > 1 and not all(sheet.cells[h].equals(sheet.cells[headers[0]]) for h in headers):
            if vendor and _bare(headers[0]) == "description":
                return [Pick(first=(_order_description(headers, sheet),))]
            return [Pick(first=(header,)) for header in headers]
    columns = tuple(headers[0] for headers in found if headers)
    return [Pick(join=columns) if "+" in chain else Pick(first=columns)] if columns else []


def _order_description(headers: list[str], sheet: Sheet) -> str:
    """SAP calls the texts of the equipment and its location Description too; those repeat with them."""
    order = list(sheet.cells)
    machines = _names(VENDORS["SAP PM"].fields["machine"])
    return max(
        headers, key=lambda h: (_bare(order[order.index(h) - 1]) not in machines, sheet.cells[h].nunique())
    )


def _found(choice: Pick | str, sheet: Sheet) -> Pick | None:
    """The user's choice with the headers as this sheet spells them, if it has them all."""
    pick = Pick(first=(choice,)) if isinstance(choice, str) and choice in sheet.cells else _as_pick(choice)
    columns = tuple(map(sheet.find, pick.columns))
    return pick.model_copy(update={"first" if pick.first else "join": columns}) if all(columns) else None


def _as_pick(choice: Pick | str) -> Pick:
    if isinstance(choice, Pick):
        return choice
    return Pick(join=tuple(choice.split("+"))) if "+" in choice else Pick(first=tuple(choice.split("|")))


def _names(names: str) -> list[str]:
    return [squashed(name) for name in re.split(", | \\+ ", names) if name]


def _bare(header: str) -> str:
    """A header without its unit, and without its number where it is repeated."""
    return squashed(split_brackets(re.sub(r" #\d+$", "", header))[0])
