"""Commands made from signatures, tried on the questions that there are."""

import json
from datetime import date
from typing import Literal

import pytest
from click.testing import CliRunner

from tests.jobs.operating import started
from wrenchgraph import answers
from wrenchgraph.answers.common.declaring import Answer
from wrenchgraph.cli.questions import command_of


@pytest.fixture
def run(tmp_path):
    started(tmp_path).close()
    return lambda name, *words: CliRunner().invoke(command_of(name), [*words, "--home", str(tmp_path)])


def test_an_answer_without_items_prints_in_every_format(run):
    assert "Last failure: 2024-01-05\n" in run("fleet").stdout
    assert json.loads(run("fleet", "--format", "json").stdout)["machines"] == 2
    assert len(run("fleet", "--format", "csv").stdout.splitlines()) == 2
    assert json.loads(run("machine", "m1", "--format", "json").stdout)["recurrence"][0]["orders"] == 2


class Echo(Answer):
    given: str


def echo(
    workspace,
    text: str,
    machine: str | None = None,
    *,
    from_: date | None = None,
    prefer: list[Literal["light", "cheap"]] = (),
    all_rows: bool = False,
) -> Echo:
    return Echo(given=f"{text} {machine} {from_ and from_.year} {list(prefer)} {all_rows}")


def test_each_kind_of_parameter(run, monkeypatch):
    monkeypatch.setattr(answers, "question", lambda name: echo)
    assert run("echo", "leak").stdout == "Given: leak None None [] False\n"
    words = ["leak", "M1", "--from", "2024-01-02", "--prefer", "light", "--prefer", "cheap", "--all-rows"]
    assert run("echo", *words).stdout == "Given: leak M1 2024 ['light', 'cheap'] True\n"
    assert [run("echo").exit_code, run("echo", "leak", "--prefer", "pink").exit_code] == [2, 2]
