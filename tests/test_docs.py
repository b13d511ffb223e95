"""What the manual shows works: its commands, its Python and its Cypher are run on a simulated plant."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from benchmarks.serving import serving
from jobs.schedule import Schedule
from recommender.materials import training
from wrenchgraph import Plant
from wrenchgraph.cli import main
from wrenchgraph.demo import simulate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "examples/README.md"]
OUTAGE = {"System": 2, "nodenumz": 7, "Prob Started": "6/21/2005 10:54", "Down Time": 6, "Hardware": "Disk"}
OUTAGE |= dict.fromkeys(["Facilities", "Human Error", "Network", "Undetermined", "Software"])


def blocks(page, language=r"\w*"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def lines(page, program):
    """A command may follow a prompt. It ends at a comment, or at the gap before its explanation."""
    text = re.sub(r" *\\\n *", " ", "".join(blocks(page)))
    found = re.findall(rf"^(?:\$ )?((?:\w+=\S+ )*{program} .*?)(?:  |$)", text, re.M)
    return [shlex.split(line, comments=True) for line in found]


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A reader's folder: the files that the pages name, and a workspace that has been refreshed."""
    folder, tables = tmp_path_factory.mktemp("reader"), simulate(machines=30, years=1)
    (folder / "plant").mkdir()
    for name, table in (tables | {"readings": tables["readings"].head(50)}).items():
        table.to_csv(folder / f"{name}.csv", index=False)
        shutil.copy(folder / f"{name}.csv", folder / "plant")
    tables["work_orders"].to_excel(folder / "export.xlsx", index=False)
    pd.DataFrame([OUTAGE]).to_csv(folder / "failure-data-1996-2005.csv", index=False)
    shutil.copytree(ROOT / "examples", folder / "examples")
    with Plant.open(folder / "wrenchgraph-data", neo4j=False) as plant:
        plant.ingest(folder / "plant")
        plant.train(model="counts")  # something to roll back to
        plant.refresh("failures", model="evidence")
        plant.refresh("materials", model="counts")
        (plant.home / "drop").mkdir()
        (plant.home / "wrenchgraph.toml").write_text(blocks(ROOT / "docs/operations.md", "toml")[0])
    with Plant.open(folder / "uncoded", neo4j=False) as plant:
        plant.ingest(tables["work_orders"][["machine", "date", "description"]].dropna(), "work_orders")
        plant.refresh(model="counts")
    return folder


@pytest.fixture
def reader(prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "reader"))


def variables_of(server):
    return {f"NEO4J_{name.upper()}": value for name, value in vars(server).items()}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_resolve(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


@pytest.mark.parametrize("page", [page for page in PAGES if lines(page, "wrenchgraph")], ids=name_of)
def test_commands_run(page, reader, request, monkeypatch):
    """The two that run until stopped are taken as far as their loops, which have tests of their own."""
    monkeypatch.setattr("wrenchgraph.web.server.serve", lambda plant, *_: plant.ping())
    monkeypatch.setattr(Schedule, "serve", lambda schedule, _: schedule.require_jobs())
    for recipe in ("auto", "evidence", "akgp"):  # for speed: a backtest trains each ranker twenty times
        monkeypatch.setitem(training.RECIPES, recipe, ("linear",))
    for words in lines(page, "wrenchgraph"):
        variables = {"WRENCHGRAPH_HOME": "uncoded"} if "derived.xlsx" in words else {}
        if words[0].startswith("NEO4J_URI="):
            variables = variables_of(request.getfixturevalue("empty_neo4j"))
        result = CliRunner().invoke(main, words[words.index("wrenchgraph") + 1 :], env=variables)
        assert result.exit_code == 0, (words, result.output, result.exception)


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_requests_are_answered(reader):
    with serving() as port:
        for words in lines(ROOT / "docs/web.md", "curl"):
            request = [word.replace("localhost:8000", f"127.0.0.1:{port}") for word in words]
            answer = subprocess.check_output([*request, "--fail", "--silent", "--noproxy", "*"])
            assert b'"items":[{' in answer


def test_the_python_example_and_the_cypher_run(empty_neo4j, reader, monkeypatch):
    for name, value in variables_of(empty_neo4j).items():
        monkeypatch.setenv(name, value)
    refresh = Plant.refresh
    monkeypatch.setattr(Plant, "refresh", lambda plant: refresh(plant, model="counts"))  # for speed

    names = {}
    exec(blocks(ROOT / "docs/python.md", "python")[0], names)
    assert len(names["failures"]) == 10
    with empty_neo4j.driver() as driver:
        for query in blocks(ROOT / "docs/neo4j.md", "cypher"):
            assert driver.execute_query(query).records, query


def test_the_example_of_the_papers_models_runs():
    names = {}
    exec(blocks(ROOT / "docs/models.md", "python")[0], names)
    assert names["logits"].shape == (2, 3)


def test_no_page_has_lost_its_commands():
    shown = {page.stem for page in PAGES if page.parent.name != "examples" and lines(page, "wrenchgraph")}
    assert {"README", "failures", "materials", "neo4j", "operations", "web", "your-data"} <= shown
