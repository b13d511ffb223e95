"""Whether the material that a part is made of is fit for it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from recommender.materials.explain.makeup import Makeup, is_built_up
from recommender.materials.finding import Finding
from recommender.materials.knowledge.judge import mentions
from recommender.materials.knowledge.limits import CONTAINS, RESISTS, Requirement, Standing
from recommender.materials.knowledge.service import ONLY_NOUN, Service, read_service
from recommender.materials.records import Design
from recommender.text.names import plain

FINISHES = ("finish", "coating", "plating", "surface", "surface_finish", "surface_treatment", "treatment")
_CLEAR = re.compile(r"\b(clear|transparent|glasklar)\b(?! (anodi|coat|zinc|lacquer))", re.I)
_COATED = re.compile(
    r"(?<!\bnot )\b(paint|(powder ?|e)?coat|galvani|plated|anodi|enamel|lacquer|verzinkt|lackiert)",
    re.I,
)
RUSTING = ("weather", "water", "seawater")
BUILT_UP = "an assembly or a bought-in item: its function is not held against this material"


class Verdict(NamedTuple):
    standing: Standing
    reasons: list[str]
    """The worst first."""
    row: int | None
    """Of its grade in the catalogue."""
    near: str
    by_noun_alone: bool = False
    """It would stand better if the part were of another kind than it was read as."""


def verdict(
    design: Design,
    service: Service,
    material: str,
    finishes: tuple[str, ...],
    doubts: Mapping[str, str],
    makeup: Makeup,
) -> Verdict:
    """`doubts` says, by its text, why a limit cannot be checked."""
    catalogue = design.catalogue
    rows, near = design.joining.recognised(material)
    is_one_grade = len({catalogue.names[row] for row in rows}) == 1 and catalogue.described[rows[0]]
    if is_one_grade and len(rows) > 1:
        near = near or "its condition is not given"
    found = []
    for limit in design.limits(service):
        by_noun = service.asks_by_its_noun(limit)
        if limit.text in doubts:
            standing, text = Standing.UNVERIFIED, f"cannot check '{limit.text}': {doubts[limit.text]}"
        else:
            told = _by_its_words(limit, (material, *finishes))
            standing, text = told or _against(design, service, limit, material, rows, bool(near))
        if by_noun and standing != Standing.PASSES:
            standing, text = _excuse(design, service, limit, rows[0], makeup, standing, text)
        if standing == Standing.FAILS and _may_be_shielded(design, limit, rows[0], (material, *finishes)):
            standing, text = Standing.UNVERIFIED, f"{text} if bare, so its coating decides"
        found.append((standing, not by_noun, text))
    if not catalogue.described[rows[0]] and not design.reference.likes[rows[0]].any():
        found.append((Standing.UNVERIFIED, True, "no catalogue entry matches it"))
    found.sort(key=lambda one: one[:2], reverse=True)
    worst, is_sure, _ = found[0] if found else (Standing.PASSES, True, "")
    reasons = [*(text for *_, text in found if text), *([f"only a near match: {near}"] if near else [])]
    row = rows[0] if is_one_grade else None
    return Verdict(worst, list(dict.fromkeys(reasons)), row, near, worst > Standing.PASSES and not is_sure)


def _excuse(
    design: Design,
    service: Service,
    limit: Requirement,
    row: int,
    makeup: Makeup,
    standing: Standing,
    text: str,
) -> tuple[Standing, str]:
    """A material that misses what only the noun asks is often a sign that the noun was taken too simply."""
    if _means_another_kind(design, service, limit, row):
        return Standing.PASSES, ""
    is_family = bool(design.catalogue.family_words[row])
    if is_family and standing == Standing.PARTLY and design.judge.suffices(limit, service)[row]:
        return Standing.PASSES, ""
    if limit.basis == "function":
        standings = design.judge.standings(limit)
        for other in makeup.materials:
            others = design.joining.recognised(other)[0]
            if row not in others and standings[others].min() <= Standing.PARTLY:
                return Standing.PASSES, f"{limit.because} by its {other}"
        if is_built_up(service, makeup):
            return Standing.PASSES, BUILT_UP
    # A support or a blade may be many things, and a busbar only one.
    is_loose = service.kind and service.called != service.kind.name and " " not in service.called
    is_unsure = service.doubt == ONLY_NOUN or (is_family and (is_loose or is_built_up(service, makeup)))
    if standing > Standing.UNVERIFIED and is_unsure:
        return Standing.UNVERIFIED, f"{text}; if it is no such {service.called}, give its kind"
    return standing, text


def _may_be_shielded(design: Design, limit: Requirement, row: int, texts: tuple[str, ...]) -> bool:
    is_rust = limit.is_inferred() and limit.property == RESISTS and limit.value in RUSTING
    return is_rust and design.catalogue.classes[row] == "metal" and any(map(_COATED.search, texts))


def _means_another_kind(design: Design, service: Service, limit: Requirement, row: int) -> bool:
    """A mount in NBR is a rubber mount, and no bracket."""
    made_as = read_service(f"{design.catalogue.classes[row]} {service.called}", (), ())
    is_whole_name = made_as.called.endswith(f" {service.called}")
    return is_whole_name and all(one.text != limit.text for one in made_as.limits)


def _by_its_words(limit: Requirement, texts: tuple[str, ...]) -> tuple[Standing, str] | None:
    """What a material's text or finish says outright, whatever its grade."""
    if (limit.property, limit.operator) == (CONTAINS, "!="):
        named = (text for text in texts if mentions(text, limit))
        return next(((Standing.FAILS, f"{_label(limit)}: it is '{text}'") for text in named), None)
    if limit.akin() and plain(limit.value) in plain(texts[0]):  # a styrene cone is of it, and meets none
        return Standing.PASSES, ""
    is_clear = limit.property == "transparent" and limit.is_inferred() and _CLEAR.search(texts[0])
    return (Standing.PASSES, "") if is_clear else None


def _against(
    design: Design, service: Service, limit: Requirement, material: str, rows: list[int], is_near: bool
) -> tuple[Standing, str]:
    """Unfit for its service stays so however many parts share it. Only a function yields to them."""
    standings = design.judge.standings(limit)[rows]
    standing = Standing(standings[0]) if (standings == standings[0]).all() else Standing.PARTLY
    if standing == Standing.PASSES:
        is_guess = is_near and len(rows) == 1 and limit.is_numeric() and limit.basis == "stated"
        return (
            (Standing.UNVERIFIED, f"{_label(limit)}: no data for this very grade")
            if is_guess
            else (standing, "")
        )
    finding = design.judge.findings(limit, np.array([rows[standings.argmax()]]))[0]
    text = (
        f"{_label(limit)}, has {finding}"
        if limit.is_numeric() and not finding["text"].startswith(f"{limit.text}: ")
        else f"{_label(limit)}: {_value_in(finding, limit)}"
    )
    if limit.is_inferred() and design.precedents.of(service, limit, [material])[rows].any():
        standing = Standing.DISPUTED if standing == Standing.FAILS and limit.basis == "function" else standing
        text += " (other such parts use it too)"
    return standing, text


def _value_in(finding: Finding, limit: Requirement) -> str:
    """Without what the label has said."""
    return re.sub(
        rf"^({re.escape(limit.text)}|{re.escape(str(limit.value))}|family|transparent): ", "", finding["text"]
    )


def _label(limit: Requirement) -> str:
    return f"banned, {limit}" if limit.basis == "ban" else f"needs {limit}"
