"""What the manual shows is what the product takes."""

import re
import shlex
from pathlib import Path

import click
import pytest

from wrenchgraph import Plant
from wrenchgraph.cli import main
from wrenchgraph.demo import simulate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "examples/README.md"]


def blocks(page, language=r"\w*"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    """A command ends at a comment, or at the gap before its explanation."""
    lines = re.sub(r" *\\\n *", " ", "".join(blocks(page))).splitlines()
    found = [re.match(r"(?:\w+=\S+ )*wrenchgraph (.*?)(?:  |$)", line) for line in lines]
    return [shlex.split(match[1], comments=True) for match in found if match]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_commands_parse_and_links_resolve(page, monkeypatch):
    monkeypatch.setattr(
        click.Path, "convert", lambda self, value, *_: Path(value)
    )  # the files are the reader's
    for command in main.commands.values():
        monkeypatch.setattr(command, "callback", None)
    for arguments in commands(page):
        main.main(arguments, standalone_mode=False)
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_the_python_example_and_the_cypher_run(empty_neo4j, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in vars(empty_neo4j).items():
        monkeypatch.setenv(f"NEO4J_{name.upper()}", value)
    Path("plant").mkdir()
    for name, table in simulate(machines=8, years=1).items():
        table.to_csv(f"plant/{name}.csv", index=False)
    refresh = Plant.refresh
    monkeypatch.setattr(Plant, "refresh", lambda plant: refresh(plant, model="counts"))  # for speed

    names = {}
    exec(blocks(ROOT / "docs/python.md", "python")[0], names)
    assert len(names["failures"]) == 10
    with empty_neo4j.driver() as driver:
        for query in blocks(ROOT / "docs/neo4j.md", "cypher"):
            assert driver.execute_query(query).records, query
