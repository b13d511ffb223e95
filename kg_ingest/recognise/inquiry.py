"""How one kind of file is read: the options given, what was settled for earlier such files, and what is open.

Files are of one kind when they have the same header. What is settled is kept with the load, so it is
backed up with the graph and goes when that load is taken out.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from kg_ingest.names import squashed
from kg_ingest.options import ReadOptions
from kg_ingest.questions import Question
from kg_ingest.read.sheets import Sheet
from kg_ingest.recognise.picks import found
from kg_ingest.report import REJECT_COLUMNS

Settled = dict[str, Any]
"""JSON: the `options` that were given, what the file `showed` by itself, and the `mapping` that it had."""

# The next such file may be about another machine, and other files never decide what is on which sheet.
_OF_ONE_FILE = {"mapping", "machine", "sheet", "ask_again"}
# A file's own cells overrule these.
_HABITS = ("date_order", "decimal", "encoding")


def kind_of(sheet: Sheet) -> str:
    headers = sorted(squashed(header) for header in sheet.cells if header not in REJECT_COLUMNS)
    return hashlib.sha256(json.dumps(headers).encode()).hexdigest()[:16]


@dataclass
class Inquiry:
    sheet: Sheet
    options: ReadOptions
    earlier: Mapping[str, Any]
    """What earlier files of this kind showed, or were said to have."""
    mapping: str | None = None
    remembered: list[str] = field(default_factory=list)
    """The options that come from an earlier load."""
    showed: dict[str, Any] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)

    @classmethod
    def about(cls, sheet: Sheet, given: ReadOptions, answers: Mapping[str, Any], settled: Settled) -> Self:
        mapping = given.mapping and hashlib.sha256(given.mapping.read_bytes()).hexdigest()[:16]
        if given.ask_again or (mapping and mapping != settled.get("mapping")):
            settled = {}
        now = laid_over(_plain(given, sheet), answers)
        options = laid_over(settled.get("options", {}), now)
        remembered = [name for name, value in options.items() if value != now.get(name)]
        mapping = mapping or settled.get("mapping")
        return cls(sheet, ReadOptions(**options), settled.get("showed", {}), mapping, remembered)

    def ask(
        self,
        problem: str,
        option: str,
        *choices: str,
        name: str | None = None,
        samples: Iterable[str] = (),
        otherwise: str | None = None,
    ) -> None:
        sheet = self.sheet
        columns = tuple(sheet.cells) if option == "columns" else ()
        self.questions.append(
            Question(
                sheet.name, kind_of(sheet), problem, option, name, choices, tuple(samples), otherwise, columns
            )
        )

    def settled(self) -> Settled:
        options = self.options.model_dump(mode="json", exclude_defaults=True, exclude=_OF_ONE_FILE)
        habits = {name: options.pop(name) for name in _HABITS if name in options}
        showed = laid_over(laid_over(self.earlier, self.showed), habits | {"said": habits})
        return {"options": options, "showed": showed, "mapping": self.mapping}


def laid_over(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged, with the newer entries first, since the first pattern that fits counts."""
    tables = {
        name: value | {key: old for key, old in under[name].items() if key not in value}
        for name, value in over.items()
        if isinstance(value, dict) and isinstance(under.get(name), dict)
    }
    return {**under, **over, **tables}


def _plain(given: ReadOptions, sheet: Sheet) -> dict[str, Any]:
    """The options that concern this sheet, with all verdicts under `count`."""
    options = given.model_dump(mode="json", exclude_defaults=True, exclude={"mapping"})
    verdicts = {
        **dict.fromkeys(options.pop("corrective", ()), "failure"),
        **dict.fromkeys(options.pop("preventive", ()), "preventive"),
        **options.get("count", {}),
    }
    columns = {
        name: pick for name, pick in options.get("columns", {}).items() if found(given.columns[name], sheet)
    }
    return {
        name: value for name, value in (options | {"count": verdicts, "columns": columns}).items() if value
    }
