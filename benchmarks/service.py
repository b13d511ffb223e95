"""Whether suggested materials fit the service, grades are recognised, and `resists` agrees with charts.

The parts and grade names in `labelled/` are model-labelled. A part's labels are terms separated by `;`:
a catalogue id, `family:NAME`, or `group:NAME` of groups.csv. `good` is what a designer would accept as a
first pick. A material is unfit where `never` covers it and neither `good` nor `workable` does.
`verdicts` reviews those parts in unfit and in good grades, and with `--data` the real products of osdr.
A grade name's `grades` are the right matches, and its `near` are right only if flagged as near.
"""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchmarks.figures import Figure, data_folder, option_parser
from jobs.tasks.materials.typical import typical_catalogue
from wrenchgraph import Plant, WrenchgraphError

LABELLED = Path(__file__).with_name("labelled")
SECTIONS = ["parts", "grades", "verdicts", "review"]
GRADES_A_PART = 5
REVIEWED_PARTS = 10_000


class Pick(NamedTuple):
    material: str
    family: str


class Labels:
    def __init__(self, groups: pd.DataFrame) -> None:
        self._groups = groups.set_index("group").to_dict("index")

    def cover(self, cell: str, pick: Pick) -> bool:
        return any(self._term_covers(term, pick) for term in terms(cell))

    def rule_out(self, part: Any, pick: Pick) -> bool:
        return self.cover(part.never, pick) and not self.cover(f"{part.good};{part.workable}", pick)

    def _term_covers(self, term: str, pick: Pick) -> bool:
        if not term.startswith("group:"):
            return term in (pick.material, f"family:{pick.family}")
        group = self._groups[term.removeprefix("group:")]
        return self.cover(group["members"], pick) and not self.cover(group["except"], pick)


def main(arguments: list[str]) -> Iterator[Figure]:
    parser = option_parser("service")
    parser.add_argument("--split", choices=["develop", "unseen"], default="develop")
    parser.add_argument("--sets", type=Path, default=LABELLED, metavar="FOLDER", help="other labelled sets")
    parser.add_argument("--charts", type=Path, metavar="FILE", help="source, material, medium and rating")
    parser.add_argument("--only", choices=[*SECTIONS, "charts"])
    parser.add_argument("--show", action="store_true", help="list the misses")
    options = parser.parse_args(arguments)
    if options.only == "charts" and not options.charts:
        parser.error("--only charts needs --charts.")
    chosen = [options.only] if options.only else [*SECTIONS, "charts"]
    parts, names = (
        read(options.sets / file).query("split == @split", local_dict={"split": options.split})
        for file in ("parts.csv", "grade-names.csv")
    )
    if parts.empty or names.empty:
        parser.error(f"{options.sets} holds no {options.split} rows.")
    labels = Labels(read(options.sets / "groups.csv"))
    if "parts" in chosen:
        yield from suggestions(parts, labels, options.show)
    if "grades" in chosen:
        yield from recognition(names, options.show)
    if "charts" in chosen and options.charts:
        yield from agreement(read(options.charts), options.show)
    if "verdicts" in chosen:
        yield from verdicts(parts, labels, options.show)
    if "verdicts" in chosen and options.data:
        yield from false_alarms(
            data_folder(parser, options.data, "materials/osdr"), options.split, options.show
        )
    if "review" in chosen:
        yield review_time(parts["name"], names["text"])


def suggestions(parts: pd.DataFrame, labels: Labels, show: bool) -> Iterator[Figure]:
    unsafe, good, answered, seconds = [], [], [], []
    with starter_plant() as plant:
        first_three(plant, "bracket")  # a running plant has read its catalogue
        for part in parts.itertuples():
            began = time.perf_counter()
            picks = first_three(plant, part.name)
            seconds.append(time.perf_counter() - began)
            unfit = [pick for pick in picks if labels.rule_out(part, pick)]
            unsafe.append(bool(unfit))
            answered.append(bool(picks))
            good.append(bool(picks) and labels.cover(part.good, picks[0]))
            if show and (unfit or not good[-1]):
                shown = [f"{pick.material} (UNFIT)" if pick in unfit else pick.material for pick in picks]
                print(f"  {part.name}: {'; '.join(shown) or 'no answer'}\n      good: {part.good}")
    name = f"{len(parts)} model-labelled parts"
    yield Figure(f"{name}: an unfit material in the first three", sum(unsafe), 0, lower_is_better=True)
    yield Figure(f"{name}: share with a good first pick", np.mean(good), 0.9)
    yield Figure(f"{name}: no answer", answered.count(False))
    yield Figure("a new part, median (ms)", 1000 * np.median(seconds), 100, lower_is_better=True)
    yield Figure("a new part, 95th percentile (ms)", 1000 * np.quantile(seconds, 0.95))


def first_three(plant: Plant, name: str) -> list[Pick]:
    try:
        rows = ranked(plant.materials(name=name))
    except WrenchgraphError:
        return []
    return [Pick(*row) for row in rows[["material", "family"]].head(3).to_numpy()]


def recognition(names: pd.DataFrame, show: bool) -> Iterator[Figure]:
    ids = [f"P-{row}" for row in names.index]
    review = reviewed(pd.DataFrame({"part": ids, "name": "part", "material": names["text"]}))
    review = review.set_index("part").loc[ids, ["grade", "match"]].fillna("")
    recognised, wrong = [], []
    for name, (grade, match) in zip(names.itertuples(), review.to_numpy(), strict=True):
        right = grade in terms(name.grades) or (match == "near" and grade in terms(name.near))
        wrong.append(bool(grade) and not right)
        if name.grades:
            recognised.append(right)
        if show and not right and (grade or name.grades):
            print(f"  {name.text}: {f'{grade} ({match}, WRONG)' if grade else 'no match'}")
            print(f"      right: {name.grades or 'no match'}")
    yield Figure(f"{len(recognised)} names of catalogue grades: share recognised", np.mean(recognised), 0.85)
    yield Figure(f"{len(wrong)} model-labelled names: matched wrongly", sum(wrong), 0, lower_is_better=True)


def agreement(charts: pd.DataFrame, show: bool) -> Iterator[Figure]:
    """Each rating counts, so a pair that two charts rate counts twice."""
    with starter_plant() as plant:
        passing = {
            medium: set(ranked(plant.materials(require=[f"resists = {medium}"], top=1000))["material"])
            for medium in charts["medium"].unique()
        }
    charts = charts.assign(passes=[row.material in passing[row.medium] for row in charts.itertuples()])
    if show:
        misses = charts[charts["rating"] == np.where(charts["passes"], "poor", "excellent")]
        print(misses.sort_values(["rating", "medium"]).to_string(index=False))
    yield from chart_figures("all charts", charts, 0.03, 2 / 3)
    for source, chart in charts.groupby("source"):
        yield from chart_figures(str(source), chart)


def chart_figures(
    name: str, chart: pd.DataFrame, most_poor: float | None = None, least_passing: float | None = None
) -> Iterator[Figure]:
    poor = chart.loc[chart["passes"], "rating"] == "poor"
    passes = chart.loc[chart["rating"] == "excellent", "passes"]
    yield Figure(
        f"{name}: of {len(poor)} that pass, rated poor", poor.mean(), most_poor, lower_is_better=True
    )
    yield Figure(f"{name}: of {len(passes)} rated excellent, pass", passes.mean(), least_passing)


def verdicts(parts: pd.DataFrame, labels: Labels, show: bool) -> Iterator[Figure]:
    """Each part is reviewed in a few of its unfit grades and a few of its good ones, drawn at random."""
    typical, random, rows = typical_catalogue(), np.random.default_rng(0), []
    picks = list(map(Pick, typical.ids, typical.table["family"]))
    for part in parts.itertuples():
        grades = {
            "unfit": [pick.material for pick in picks if labels.rule_out(part, pick)],
            "good": [pick.material for pick in picks if labels.cover(part.good, pick)],
        }
        for label, some in grades.items():
            rows += [(part.name, str(one), label) for one in random.permutation(some)[:GRADES_A_PART]]
    table = pd.DataFrame(rows, columns=["name", "material", "label"]).rename("P-{}".format)
    review = reviewed(table[["name", "material"]].reset_index(names="part")).join(table["label"], on="part")
    unfit, good = (review[review["label"] == label] for label in ("unfit", "good"))
    if show:
        print_failures(good)
    yield Figure(f"review of {len(unfit)} unfit choices: share that fail", is_failed(unfit).mean())
    yield Figure("  share that do not pass", (unfit["standing"] != "passes").mean())
    yield Figure(f"review of {len(good)} good choices: share that fail", is_failed(good).mean())


def false_alarms(folder: Path, split: str, show: bool) -> Iterator[Figure]:
    """These products were sold, so a failure counts as false. Half of them are `unseen`."""
    parts = pd.read_csv(folder / "parts.csv", dtype=str)
    products = np.random.default_rng(0).permutation(sorted(parts["product"].unique()))
    review = reviewed(parts[parts["product"].isin(products[split == "unseen" :: 2])])
    if show:
        print_failures(review)
    name = f"review of {len(review):,} rows of osdr"
    yield Figure(f"{name}: share that fail or are disputed", is_failed(review, "disputed").mean())
    yield Figure(f"{name}: share unverified", (review["standing"] == "unverified").mean())


def reviewed(parts: pd.DataFrame) -> pd.DataFrame:
    with starter_plant() as plant:
        plant.ingest(parts, "parts")
        return plant.review()


def is_failed(review: pd.DataFrame, *also: str) -> pd.Series:
    return review["standing"].isin(["fails", *also])


def print_failures(review: pd.DataFrame) -> None:
    for name, material, reasons in review.loc[is_failed(review), ["name", "material", "reasons"]].to_numpy():
        print(f"  {name}, in {material}: {reasons[0]}")


def review_time(names: pd.Series, materials: pd.Series) -> Figure:
    """The labelled names and materials paired at random, so most parts need substitutes."""
    random, numbers = np.random.default_rng(0), range(REVIEWED_PARTS)
    parts = pd.DataFrame(
        {
            "part": [f"P-{number}" for number in numbers],
            "name": [
                f"{name} no. {number}" for number, name in enumerate(random.choice(names, len(numbers)))
            ],
            "product": [f"Product {number // 100}" for number in numbers],
            "material": random.choice(materials, len(numbers)),
        }
    )
    with starter_plant() as plant:
        plant.ingest(parts, "parts")
        began = time.perf_counter()
        plant.review()
        seconds = time.perf_counter() - began
    return Figure(f"review of {REVIEWED_PARTS:,} simulated parts (s)", seconds, 5, lower_is_better=True)


@contextmanager
def starter_plant() -> Iterator[Plant]:
    with tempfile.TemporaryDirectory() as folder, Plant.open(folder, neo4j=False) as plant:
        plant.load_starter_catalogue()
        yield plant


def ranked(answer: pd.DataFrame) -> pd.DataFrame:
    return answer[answer["rank"].notna()]


def read(file: Path) -> pd.DataFrame:
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def terms(cell: str) -> list[str]:
    return [term for term in cell.split(";") if term]
