"""Materials for one part. A plain question reads the written-back list; any other is scored on the spot."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

import numpy as np
import pandas as pd

from cypher.keys import key_of
from cypher.schema import PART
from cypher.store import Reader
from jobs.days import today
from jobs.registry import models, runs
from jobs.tasks.freshness import is_stale, stale_note
from jobs.tasks.lists import whole_lists
from jobs.tasks.materials.records import remembered_records, remembered_replacements
from jobs.workspace import Workspace
from recommender.materials.explain.makeup import makeups
from recommender.materials.explain.shortlist import Question, shortlist
from recommender.materials.explain.substitutes import likeness
from recommender.materials.explain.verdict import FINISHES, verdict
from recommender.materials.finding import Finding
from recommender.materials.knowledge.limits import Requirement, Standing
from recommender.materials.parts import Parts
from recommender.materials.scoring import rough_chances
from recommender.metrics import TOP
from wrenchgraph.answers.common.declaring import UNSERVED, Ranking, Row
from wrenchgraph.answers.common.doubts import doubts_about
from wrenchgraph.answers.common.finding import find
from wrenchgraph.answers.common.part_question import (
    Attributes,
    described_part,
    material_to_replace,
    order_by,
    unfamiliar,
    wishes_in,
    with_requirements,
)
from wrenchgraph.errors import WrenchgraphError

UNTRAINED = "No model has been trained, so the order rests on the catalogue and on similar parts alone."
APART = {
    "partly": "Only some of the range passes: pick a grade",
    "unverified": "Unverified: a value is missing",
    "disputed": "Disputed: your parts use it, but it fails what was inferred",
}


class SuggestedMaterial(Row):
    rank: Annotated[int | None, "None for one listed apart."]
    material: str
    score: float | None
    standing: Literal["passes", "partly", "unverified", "disputed"]
    family: str
    source: str
    untried: bool
    atypical: bool
    brittle: bool
    margins: list[Finding]
    typical_use: str | None
    stands_for: list[str]
    similar_parts: list[Finding]
    replacements: int
    field_record: list[Finding]
    properties: list[Finding]
    better: Sequence[Finding] = ()
    worse: Sequence[Finding] = ()
    different: Sequence[Finding] = ()
    by_value: float | None = None
    by: Annotated[str, UNSERVED] = ""


class SuggestedMaterials(Ranking):
    part: str | None
    made_of: list[str]
    like: str | None
    kind: Annotated[str | None, "What the part was read as."]
    functions: list[str]
    warning: Annotated[str | None, "Why its present material fails. It is among the notes too."]
    limits: list[Requirement]
    misses: list[Finding]
    items: Annotated[pd.DataFrame, SuggestedMaterial]

    @property
    def rows(self) -> list[SuggestedMaterial]:
        return SuggestedMaterial.each(self.items)

    @property
    def further_notes(self) -> list[str]:
        return [note for note in super().further_notes if note != self.warning]

    @property
    def limit_groups(self) -> dict[str, list[str]]:
        """Under a heading for each source. The families that a function allows go without saying."""
        groups: dict[str, list[str]] = {}
        for limit in self.limits:
            heading = {"stated": "Requires", "ban": "Bans:"}.get(limit.basis, f"Inferred ({limit.because}):")
            if (limit.basis, limit.property) != ("function", "family"):
                groups.setdefault(heading, []).append(limit.text)
        return groups

    @property
    def groups(self) -> dict[str, list[SuggestedMaterial]]:
        """What passes, under no heading, and then what is listed apart."""
        by_standing = self.items.groupby("standing", sort=False)
        return {APART.get(standing, ""): SuggestedMaterial.each(rows) for standing, rows in by_standing}


class Scores(NamedTuple):
    values: np.ndarray
    """[materials] A negative one only sets the order, and is not shown."""
    model: str
    as_of: datetime
    notes: Sequence[str] = ()
    stale: bool = False


def ask(
    workspace: Workspace,
    part: str | None = None,
    *,
    name: str | None = None,
    attributes: Attributes | None = None,
    require: Sequence[str] = (),
    like: str | None = None,
    by: str | None = None,
    prefer: Sequence[str] = (),
    top: int = TOP,
) -> SuggestedMaterials:
    if top < 1:
        raise WrenchgraphError("Ask for at least one row.")
    if not (part or name or attributes or require or like or by or prefer):
        raise WrenchgraphError(
            "Name a part, describe one, or give a requirement, a material to replace or an order."
        )
    if by and prefer:
        raise WrenchgraphError("Order by a property or by what you prefer, not both.")
    with workspace.store.reading() as graph:
        part = find(graph, PART, part) if part else None
        records = remembered_records(workspace, graph)
        design = records.design
        if not design.joining.candidates.any():
            raise WrenchgraphError(
                "The graph holds no materials. Load a parts list or a catalogue with `wrenchgraph ingest`."
            )
        described = described_part(records, part, name, attributes or {})
        question = Question(
            design,
            with_requirements(records, described, require),
            top,
            like=material_to_replace(graph, design, like) if like else None,
            by=order_by(design, by) if by else None,
            prefer=wishes_in(prefer),
        )
        scores = None
        if question.like is not None:
            scores = Scores(likeness(design, question.like), "nearness", today())
        elif part and not (name or attributes or require or by or prefer) and top <= TOP:
            scores = _written_back(workspace, graph, question, part)
        # A further limit on a known part only screens: the model would take it for another part.
        scores = scores or _live(workspace, graph, question, described if part else question.part)
        replaced = remembered_replacements(workspace, graph)
    frame, misses, notes = shortlist(question, scores.values, replaced[replaced["date"] < scores.as_of])
    frame["score"] = frame["score"].where(frame["score"] >= 0)
    unknown = unfamiliar(design, described) if name or attributes else []
    doubts = doubts_about(design, described.table["requirements"].iloc[0])
    service, warning = question.service, _warning(question, doubts)
    unknown += [f"Cannot check '{text}': {doubt}" for text, doubt in doubts.items()]
    first = [*([stale_note("materials")] if scores.stale else []), *filter(None, [warning]), *scores.notes]
    return SuggestedMaterials(
        items=frame,
        notes=[*first, *unknown, *_reading_notes(question), *notes],
        kind=service.called or None,
        functions=list(service.functions),
        warning=warning,
        limits=list(question.limits),
        misses=misses,
        as_of=scores.as_of,
        model=scores.model,
        stale=scores.stale,
        part=part,
        name=described.table["name"].iloc[0],
        made_of=described.uses["material"].tolist(),
        like=None if question.like is None else design.catalogue.ids[question.like],
    )


def _warning(question: Question, doubts: dict[str, str]) -> str | None:
    finishes, makeup, sentences = question.part.listed(FINISHES)[0], makeups(question.part)[0], []
    for material in question.part.uses["material"]:
        found = verdict(question.design, question.service, material, finishes, doubts, makeup)
        if found.standing == Standing.FAILS:
            sentences.append(f"Its present material, {material}, fails: {'; '.join(found.reasons)}.")
    return " ".join(sentences) or None


def _reading_notes(question: Question) -> Iterator[str]:
    service = question.service
    if service.what and not service.kind:
        yield (
            f"'{service.what}' is no kind of part that the rules know, so its function is not screened. "
            "Give a kind or a function with --with, such as kind=bracket or function=seals."
        )
    if question.prefer:
        yield f"Ordered by merit, the first being 1: {question.wishes}."


def _written_back(workspace: Workspace, graph: Reader, question: Question, part: str) -> Scores | None:
    """None where there is no list, or where a load since the last scoring has changed what would be on it."""
    design, listed = question.design, whole_lists(graph, "materials/suggested", part=key_of(part))
    rows = design.catalogue.ids.get_indexer(listed["material"])
    values = question.scores(rough_chances(design, question.part)) - 2
    values[rows] = listed["score"]
    allowed = question.listed(values)
    if (rows < 0).any() or len(rows) != min(TOP, allowed.sum()) or not allowed[rows].all():
        return None
    if listed.empty:
        live = runs.live_run(graph, "materials")
        return None if live is None else Scores(values, live["model"], today())
    run = graph.query("runs/one", run=listed["run"].iloc[0]).iloc[0]
    stale = is_stale(workspace, graph, "materials", listed["run"].iloc[0])
    return Scores(values, run["model"], run["as_of"].to_pydatetime(), stale=stale)


def _live(workspace: Workspace, graph: Reader, question: Question, part: Parts) -> Scores:
    design = question.design
    is_described = len(part.facts) or len(part.traits) or part.numbers.count().any()
    run = workspace.remembered("materials run", graph, lambda: runs.live_run(graph, "materials"))
    if run is None and len(design.used) and is_described and not design.catalogue.described.any():
        runs.require_live_run(graph, "materials")
    if run is None or design.used.empty or not is_described:
        scores = question.scores(rough_chances(design, part))
        return Scores(scores, "catalogue", today(), [UNTRAINED] if is_described and len(design.used) else [])

    from recommender.materials.model import MaterialModel  # only now, as it imports torch

    model = workspace.remembered(
        "materials model",
        graph,
        lambda: MaterialModel.from_state(models.load(workspace, graph, run["trained_by"]), "cpu"),
    )
    chances = model.chances(design.parts.among_siblings(part), design.used)[:1]
    return Scores(question.scores(chances), run["model"], today())
