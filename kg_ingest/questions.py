"""What a file leaves open. Reading goes on with the likeliest answer, so that all is asked in one round."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from kg_ingest.errors import IngestError

_FLAGS = {"columns": "map", "units": "unit"}
_BLANKS = {"columns": "COLUMN", "units": "UNIT", "machine": "NAME"}


@dataclass(frozen=True)
class Question:
    source: str
    kind: str
    """Of file: the answer holds for all with this header."""
    problem: str
    option: str
    """The key of `ReadOptions` that answers it."""
    name: str | None = None
    """The field, column or type, for an option that takes pairs."""
    choices: tuple[str, ...] = ()
    """The first is the proposal. A column or a unit may also be any other."""
    samples: tuple[str, ...] = ()
    otherwise: str | None = None
    """The option that takes an answer which is none of the file's `columns`."""
    columns: tuple[str, ...] = ()
    reading: str = ""
    """Which column is taken for which field meanwhile."""

    @property
    def is_open(self) -> bool:
        return self.option in _BLANKS or self.option == "encoding"

    def options_for(self, answer: str) -> dict[str, Any]:
        if self.otherwise and answer not in (*self.choices, *self.columns):
            return {self.otherwise: answer}
        return {self.option: {self.name: answer} if self.name is not None else answer}

    def __str__(self) -> str:
        flags = [self._flag(choice) for choice in self.choices or [_BLANKS[self.option]]]
        if self.otherwise:
            flags.append(f"--{self.otherwise} {_BLANKS[self.otherwise]}")
        samples = "".join(f"\n    {sample}" for sample in self.samples)
        return f"{self.source}: {self.problem} Answer with {' or '.join(flags)}.{samples}"

    def _flag(self, choice: str) -> str:
        flag = _FLAGS.get(self.option, self.option.replace("_", "-"))
        return f"--{flag} {_quoted(choice if self.name is None else f'{self.name}={choice}')}"


Ask = Callable[[Sequence[Question]], Sequence[str]]
"""Gives an answer to each question."""


class UnansweredError(IngestError):
    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = list(questions)
        readings = dict.fromkeys(
            f"\n{one.source} is read as {one.reading}." for one in questions if one.reading
        )
        lines = "\n".join(f"- {question}" for question in questions)
        count = f"{len(questions)} questions are" if len(questions) > 1 else "a question is"
        super().__init__(
            f"Nothing was loaded, because {count} open. The likeliest answer is first.\n{lines}"
            + "".join(readings)
        )


def _quoted(text: str) -> str:
    """To be pasted into a shell, where a file's own words must stay words."""
    if re.fullmatch(r"[\w-]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'
