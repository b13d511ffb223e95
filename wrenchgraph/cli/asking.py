"""The questions of a load, put to whoever is at the terminal."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from wrenchgraph.cli.output import printable, say

if TYPE_CHECKING:
    from kg_ingest.questions import Question


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(questions: Sequence[Question]) -> list[str]:
    readings = (f"{one.source} is read as {one.reading}." for one in questions if one.reading)
    say(*dict.fromkeys(readings), aside=True)
    return [
        _answer(question, f"{number} of {len(questions)}") for number, question in enumerate(questions, 1)
    ]


def _answer(question: Question, place: str) -> str:
    say("", f"Question {place}, on {question.source}: {question.problem}", aside=True)
    say(*(f"    {sample}" for sample in question.samples), aside=True)
    choices = {printable(choice): choice for choice in question.choices}
    offered = [*choices, *([f"the {question.otherwise}'s name"] if question.otherwise else [])]
    answer = click.prompt(
        ", ".join(offered) or "Answer",
        default=next(iter(choices), None),
        type=str if question.is_open else click.Choice(list(choices), case_sensitive=False),
        show_choices=False,
        err=True,
    ).strip()
    return choices.get(answer, answer)
