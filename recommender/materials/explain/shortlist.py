"""One question's answer: what passes in order, what is listed apart, the reasons and the notes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from recommender.materials.catalogue import STARTER
from recommender.materials.explain import reasons
from recommender.materials.explain.field_record import field_record
from recommender.materials.finding import Finding
from recommender.materials.knowledge import properties
from recommender.materials.knowledge.screening import Requirement, Standing, screen, shortfalls
from recommender.materials.parts import Parts
from recommender.materials.records import Design
from recommender.text.wording import counted

FEW = 5
MISSES = 3
MOST_APART = 5
MOST_NAMED = 10


@dataclass(frozen=True)
class Question:
    part: Parts
    """One part, which may have no description at all."""
    top: int = 10
    like: int | None = None
    """The row of the material to be replaced."""
    by: properties.Order | None = None

    @property
    def requirements(self) -> tuple[Requirement, ...]:
        return self.part.table["requirements"].iloc[0]


def shortlist(
    design: Design, question: Question, scores: np.ndarray, replaced: pd.DataFrame
) -> tuple[pd.DataFrame, list[Finding], list[str]]:
    """The rows, near misses and notes, from [materials] scores. Rows listed apart have no rank."""
    catalogue, requirements = design.catalogue, question.requirements
    candidates = design.joining.candidates
    if question.like is not None:
        candidates = candidates & properties.comparable(catalogue, question.like)
    order = np.argsort(-scores, kind="stable")
    if question.by:
        order = order[np.argsort(-question.by.sign * question.by.values(catalogue)[order], kind="stable")]
    order, standings = order[candidates[order]], screen(catalogue, requirements)
    passes, partly, unverified, fails = (order[standings[order] == one] for one in Standing)
    ranked, apart = passes[: question.top], min(question.top, MOST_APART)
    rows = np.concatenate([ranked, partly[:apart], unverified[:apart]])

    record = field_record(design, question.part.kinds[0], replaced)
    uses = design.fit.uses_of(question.part)[0]
    frame = pd.DataFrame(
        {
            "rank": pd.array([*range(1, len(ranked) + 1), *[None] * (len(rows) - len(ranked))], "Int64"),
            "material": catalogue.ids[rows],
            "score": scores[rows],
            "standing": [Standing(one).name.lower() for one in standings[rows]],
            "family": catalogue.families[rows],
            "source": catalogue.table["source"].to_numpy()[rows],
            "untried": ~design.joining.tried[rows],
            "atypical": (design.fit.of(question.part)[1][0] & ~design.joining.tried)[rows],
            "brittle": reasons.brittle(catalogue, requirements, rows),
            "margins": reasons.margins(catalogue, requirements, rows),
            "typical_use": [uses[row][0] if row in uses else None for row in rows],
            "stands_for": reasons.stands_for(design, rows),
            "similar_parts": reasons.similar_parts(design, question.part, rows),
            "replacements": [record.replacements.get(row, 0) for row in rows],
            "field_record": [record.failures.get(row, []) for row in rows],
            "properties": properties.values_of(catalogue, rows),
            **_comparisons(design, question, rows),
        }
    )
    misses = _misses(design, question, fails) if len(passes) < FEW else []
    notes = [*_screening_notes(design, question, order, standings), *(miss["text"] for miss in misses)]
    return frame, misses, [*notes, *_catalogue_notes(design, frame), *record.notes]


def unmatched_note(design: Design) -> list[str]:
    names = design.joining.unmatched
    if not names or not design.catalogue.described.any():
        return []
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return [f"No catalogue entry matches {'; '.join(names[:MOST_NAMED])}{more}: add an entry or an alias."]


def _comparisons(design: Design, question: Question, rows: np.ndarray) -> dict[str, list]:
    catalogue, columns = design.catalogue, dict[str, list]()
    if question.like is not None:
        changes = [properties.changes(catalogue, question.like, row) for row in rows]
        for effect in ("better", "worse", "different"):
            columns[effect] = [[one for one in some if one["effect"] == effect] for some in changes]
    if by := question.by:
        columns["by_value"] = list(by.values(catalogue)[rows])
        columns["by"] = [
            f"{by} " + ("no data" if np.isnan(one) else by.show(catalogue, one))
            for one in columns["by_value"]
        ]
    return columns


def _misses(design: Design, question: Question, fails: np.ndarray) -> list[Finding]:
    catalogue, requirements = design.catalogue, question.requirements
    nearest = fails[np.argsort(shortfalls(catalogue, requirements)[fails], kind="stable")[:MISSES]]
    misses = []
    for row, margins in zip(nearest, reasons.margins(catalogue, requirements, nearest), strict=True):
        unmet = "; ".join(str(one) for one in margins if one["standing"] != "passes")
        text = f"Near miss: {catalogue.ids[row]} has {unmet}."
        misses.append(Finding(material=catalogue.ids[row], margins=margins, text=text))
    return misses


def _screening_notes(
    design: Design, question: Question, rows: np.ndarray, standings: np.ndarray
) -> Iterator[str]:
    if not question.requirements:
        return
    passes, partly, unverified, _ = np.bincount(standings[rows], minlength=len(Standing))
    yield _sentence(
        f"Of {counted(len(rows), 'material')}, {passes or 'none'} passed every requirement",
        (partly, f"; {partly} passed in only some of their range, so pick a grade"),
        (unverified, f"; {unverified} could not be verified for lack of data"),
    )
    for one in question.requirements if passes < FEW else ():
        _, some, no_data, failed = np.bincount(one.standings(design.catalogue)[rows], minlength=len(Standing))
        others = (some, f", {some} passed it only partly"), (no_data, f", {no_data} had no data")
        yield _sentence(f"{one.text} removed {failed}", *others)


def _sentence(opening: str, *clauses: tuple[int, str]) -> str:
    return opening + "".join(clause for count, clause in clauses if count) + "."


def _catalogue_notes(design: Design, frame: pd.DataFrame) -> Iterator[str]:
    if frame["atypical"].any():
        yield "An atypical material is one that the catalogue lists for other uses than this."
    if frame["brittle"].any():
        yield "A brittle material breaks without yielding, and its strength may be a figure for compression."
    if (frame["source"] == STARTER).any():
        yield "Starter values are typical, at room temperature, and for screening: design from a data sheet."
    if (frame["standing"] == "unverified").any() and not design.catalogue.described.any():
        yield "There is no catalogue. Load yours, or run `wrenchgraph ingest --starter-materials`."
    yield from unmatched_note(design)
