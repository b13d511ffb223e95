"""What a designer should know beside a shortlist."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from recommender.materials.assessment import Assessment
from recommender.materials.catalogue import STARTER
from recommender.materials.knowledge.limits import MATERIAL, Requirement, Standing
from recommender.materials.knowledge.service import Service
from recommender.materials.records import Design
from recommender.text.wording import counted

FEW = 3
MOST_NAMED = 10
OVERRULE = (
    "To overrule what was inferred, give its kind, function, medium, service or temperature with --with."
)


def screening_notes(
    design: Design, service: Service, assessed: Assessment, among: np.ndarray
) -> Iterator[str]:
    """`among` [materials] are those that were candidates."""
    limits = design.limits(service)
    if service.doubt:
        yield f"Its service is unclear: {service.doubt}. Give a kind, a medium or a service with --with."
    if not limits or not among.any():
        return
    passes, partly, unverified, *_ = np.bincount(assessed.standings[among], minlength=len(Standing))
    yield _sentence(
        f"Of {counted(among.sum(), 'material')} in question, {passes or 'none'} passed every requirement",
        (partly, f"; {partly} passed in only some of their range, so pick a grade"),
        (unverified, f"; {unverified} could not be verified for lack of data"),
    )
    for one in limits if passes < FEW else ():
        _, some, no_data, _, failed = np.bincount(design.judge.standings(one)[among], minlength=len(Standing))
        others = (some, f", {some} passed it only partly"), (no_data, f", {no_data} had no data")
        if failed or some or no_data:
            yield _sentence(f"{one.text} removed {failed}", *others)
    if any(one.basis == "service" for one in limits):
        yield OVERRULE


def conflict_notes(frame: pd.DataFrame) -> Iterator[str]:
    for row in frame[frame["standing"].isin(["passes", "disputed"])].itertuples():
        if unmet := [str(one) for one in row.margins if one["standing"] in ("fails", "unverified")]:
            yield f"Such parts of yours use {row.material}, against what was inferred: {'; '.join(unmet)}."


def catalogue_notes(design: Design, frame: pd.DataFrame) -> Iterator[str]:
    if frame["atypical"].any():
        yield "An atypical material is one that such parts are not usually made of."
    if frame["brittle"].any():
        yield "A brittle material breaks without yielding, and its strength may be a figure for compression."
    if (frame["source"] == STARTER).any():
        yield "Starter values and ratings are typical, and for screening: design from a data sheet."
    if (frame["standing"] == "unverified").any() and not design.catalogue.described.any():
        yield "There is no catalogue. Load yours, or run `wrenchgraph ingest --starter-materials`."
    yield from unmatched_note(design)
    yield from idle_ban_notes(design)


def unmatched_note(design: Design) -> list[str]:
    names = design.joining.unmatched
    if not names or not design.catalogue.described.any():
        return []
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return [f"No catalogue entry matches {'; '.join(names[:MOST_NAMED])}{more}: add an entry or an alias."]


def idle_ban_notes(design: Design) -> list[str]:
    """A misspelt ban would otherwise pass for one that is kept."""

    def is_idle(ban: Requirement) -> bool:
        return ban.property == MATERIAL and (design.judge.standings(ban) != Standing.FAILS).all()

    return [
        f"The ban on {ban.value!r} matches no material or substance."
        for ban in design.judge.bans
        if is_idle(ban)
    ]


def _sentence(opening: str, *clauses: tuple[int, str]) -> str:
    return opening + "".join(clause for count, clause in clauses if count) + "."
