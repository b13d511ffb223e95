"""The words in dates and durations, and the form in which text is compared with them."""

import tomllib
from importlib.resources import files

import pandas as pd

WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


def folded(text: pd.Series) -> pd.Series:
    """In lower case, without accents and with single spaces."""
    if text.str.contains("[^ -~]").any():
        text = text.str.normalize("NFKD").str.replace("[\u0300-\u036f]", "", regex=True)
    return text.str.lower().str.replace(r"\s+", " ", regex=True)


def any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"
