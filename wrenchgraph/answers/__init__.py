"""The read side. Each module is one question: its `ask(workspace, ...)` gives one typed `Answer`.

`Plant`, the command line, the API and the pages find the questions here, and import each when it is asked.
"""

import ast
import pkgutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg]


def question(name: str) -> Callable[..., Any]:
    return import_module(f"{__name__}.{name}").ask


def command_summary(name: str) -> str | None:
    """The docstring of a module that sets `COMMAND = True`. It is not imported: `--help` must be quick."""
    source = Path(__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
    return (ast.get_docstring(ast.parse(source)) or name) if "\nCOMMAND = True" in source else None
