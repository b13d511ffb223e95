"""What a column holds, judged from a sample of its cells."""

from functools import cached_property

import pandas as pd

from kg_ingest.parse.dates import looks_like_dates
from kg_ingest.parse.durations import split_durations
from kg_ingest.parse.numbers import NUMBER, read_numbers, tidy_numbers
from kg_ingest.read.sheets import Sheet
from kg_ingest.recognise.header_words import UNKNOWN, meanings, shared_prefix
from kg_ingest.report import REJECT_COLUMNS

SAMPLE = 400
MOST = 0.6
TELLING = 20  # cells; fewer say nothing of how often values repeat
FEW_VALUES = 60
WORKING_HOURS = 8

YES = (
    *("yes", "y", "true", "t", "1", "-1", "x", "ja", "j", "wahr", "si", "sí", "s", "sim", "oui", "o"),
    *("vrai", "verdadero", "verdadeiro"),
)
NO = ("no", "n", "false", "f", "0", "nein", "falsch", "falso", "não", "nao", "non", "faux")
# Where a number or a date belongs, these stand for none. As an id, each is an id.
NO_VALUE = (
    *("-", "--", "\u2013", "\u2014", "?", "na", "n/a", "n.a.", "nan", "nat", "null", "none"),
    *("#n/a", "#div/0!", "#value!", "#ref!"),
    *(":", "/ /", "/  /", "__:__", "__/__/____"),  # an input mask that nobody filled
)
NO_DATE = "[0./: -]+"  # SAP's 00.00.0000
BARE_CLOCK = r"([01]\d|2[0-3])\.?([0-5]\d)"
MONTH = r"(?i)(?:\d{1,4}[-/ ])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[-/ ]\d{2,4})?"
CLOCK = r"(?i)[0-2]?\d[:h][0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?: ?[ap]\.?m\.?)?"


class Column:
    def __init__(self, header: str, cells: pd.Series, prefix: str = "") -> None:
        self.header, self.cells, self.meanings = header, cells, meanings(header.removeprefix(prefix))

    @cached_property
    def sample(self) -> pd.Series:
        """Filled cells from all over the column."""
        filled = self.cells.dropna()
        some = filled.iloc[:: max(1, len(filled) // SAMPLE)]
        return some[~some.str.lower().isin(NO_VALUE)]

    @cached_property
    def distinct(self) -> int:
        return self.cells.nunique()

    @property
    def is_empty(self) -> bool:
        return self.sample.empty

    @property
    def filled_share(self) -> float:
        return self.cells.count() / len(self.cells)

    @property
    def distinct_share(self) -> float:
        return self.distinct / max(self.cells.count(), 1)

    @cached_property
    def is_dates(self) -> bool:
        some = self.sample[~self.sample.str.fullmatch(NO_DATE)].iloc[:: max(1, len(self.sample) // 40)]
        if not _mostly(some.str.contains(r"\d.*\d") & some.str.len().between(5, 45)):
            return False
        if _mostly(some.str.match(r"\d{4}-\d\d-\d\d")):
            return True
        if _mostly(some.str.fullmatch(r"[2-6]\d{4}(?:[.,]\d+)?")):  # a spreadsheet's days, or ids
            return "date" in self.meanings
        return _mostly(some.str.contains(r"[-/. ].*[-/. ]|\d{8}|\d[A-Za-z]{3}\d")) and _mostly(
            looks_like_dates(some)
        )

    @cached_property
    def is_clock(self) -> bool:
        """0830 and 08.30 pass only where all cells could be times, and they spread over the day."""
        if len(self.sample) >= TELLING and self.sample.str.fullmatch(BARE_CLOCK).all():
            hours, minutes = self.sample.str.slice(0, 2), self.sample.str.slice(-2)
            is_spread = hours.min() < "10" and hours.nunique() >= WORKING_HOURS and minutes.max() >= "30"
            return is_spread and self.meanings <= {UNKNOWN, "downtime", "start", "finish", "time", "hours"}
        return _mostly(self.sample.str.fullmatch(CLOCK))

    @property
    def is_time_of_day(self) -> bool:
        """Lengths of time are written alike, but are mostly short, and some pass 24 hours."""
        is_length = self.meanings & {"hours", "duration", "total"} and not self.meanings & {"start", "finish"}
        if not self.is_clock or "planned" in self.meanings:
            return False
        hours = self.sample.str.extract(r"^(\d\d?)")[0].astype("float64")
        if is_length:  # H. may stand for either
            return bool(len(hours) >= TELLING and hours.median() >= 9 and hours.max() < 24)
        return bool(
            hours.max() < 24
            and (len(hours) < TELLING or hours.median() >= 6 or self.meanings & {"start", "finish"})
        )

    @property
    def is_months(self) -> bool:
        """Such as Nov-96."""
        return _mostly(self.sample.str.fullmatch(MONTH))

    @cached_property
    def is_flag(self) -> bool:
        return not self.is_empty and bool(self.sample.str.lower().isin(YES + NO).all())

    @property
    def is_ticks(self) -> bool:
        """Yes in some rows and not in others, where one letter all through is as likely a code."""
        values = self.sample.str.lower().drop_duplicates()
        letters = values[values.str.len() == 1]
        is_mixed = values.isin(NO).any() or self.filled_share < 1 or letters.empty
        return self.is_flag and bool(is_mixed) and letters.isin(YES).sum() <= 1

    @cached_property
    def is_numbers(self) -> bool:
        some = self.sample.iloc[:: max(1, len(self.sample) // 40)]
        return _mostly(some.str.contains("[0-9]")) and _mostly(read_numbers(some, ".").notna())

    @cached_property
    def is_ids(self) -> bool:
        """Short tokens with digits in them, and no amounts."""
        tokens = self.sample.str.fullmatch(r"\S{0,24}\d\S{0,24}")
        return _mostly(tokens) and not (self.is_amounts or self.is_dates or self.is_clock or self.is_flag)

    @property
    def is_amounts(self) -> bool:
        return self.is_numbers and bool(self.sample.str.contains(r"[.,]\d\d?(?: |$)|[$€£]").mean() > 0.1)

    @property
    def is_money(self) -> bool:
        return self.is_numbers and _mostly(self.sample.str.contains("[$€£]"))

    @property
    def is_stock_words(self) -> bool:
        """Picked from a short list, not typed."""
        return len(self.sample) >= TELLING and self.distinct_share < 0.15 and not self.is_wordy

    @property
    def is_counter(self) -> bool:
        """1, 2, 3: the rows' own numbers, which the next export gives to other orders."""
        return self.cells.head(50).tolist() == [str(n + 1) for n in range(min(50, len(self.cells)))]

    @property
    def is_wordy(self) -> bool:
        """More words than a person's or a trade's name has."""
        return not self.is_empty and bool(self.sample.str.count(r"\pL{2,}").mean() > 2)

    @property
    def is_free_text(self) -> bool:
        """Too varied for codes."""
        return len(self.sample) >= TELLING and self.is_wordy and self.distinct_share > 0.7

    def holds(self, kind: str | None) -> bool:
        """An empty column holds whatever its header says: it clears that field."""
        if self.is_empty or kind is None:
            return kind not in ("yes or no", "yes or a date", "ticks")
        match kind:
            case "dates":
                return self.is_dates
            case "yes or no":
                return self.is_flag
            case "yes or a date":
                return self.is_flag or self.is_dates
            case "ticks":
                return self.is_ticks
            case "amounts":
                return self.is_numbers
            case "durations":
                numbers = tidy_numbers(split_durations(self.sample)[0]).str.fullmatch(NUMBER)
                return (
                    _mostly(numbers)
                    and not self.is_dates
                    and not (len(self.sample) >= TELLING and self.is_time_of_day)
                )
        return self._holds_words(kind)

    def shown(self, most: int = 3) -> str:
        values = self.sample.drop_duplicates().head(most).str.slice(0, 40)
        return f"{self.header}: {'; '.join(values)}"

    def _holds_words(self, kind: str) -> bool:
        many = len(self.sample) >= TELLING
        says_yes_or_no = self.is_flag and not self.sample.str.fullmatch(r"\w").all()
        match kind:
            case "numbers of orders":
                is_of_rows = self.meanings == {"id"} and self.header.lower() != "id" and self.is_counter
                return not is_of_rows and (not many or (self.distinct_share > 0.03 and self.is_ids))
            case "names of machines" if self.meanings == {"unit"}:  # as likely kg, or a department
                return self.is_ids
            case "no line numbers":
                return "item" not in self.meanings or not (
                    self.is_numbers and self.sample.str.len().max() <= 3
                )
            case "plans":
                return not (self.is_amounts or self.is_dates or self.is_clock) and (
                    self.filled_share < 1 or not self.is_numbers
                )
            case "codes of parts" if self.is_amounts or self.is_flag or (many and self.is_counter):
                return False
            case "codes":
                is_key = many and self.distinct_share == 1
                is_of_the_work = self.meanings == {"work", "failure"} and self.is_wordy
                return not (self.is_ticks or self.is_free_text or is_of_the_work or is_key or self.is_dates)
            case "text":
                return not (says_yes_or_no or self.is_numbers or self.is_dates)
            case "few values":
                return not many or self.distinct_share < 0.6 or self.distinct <= 10
        return not says_yes_or_no and not (self.sample.str.contains("[-/.].*[-/.]").any() and self.is_dates)


def columns_of(sheet: Sheet) -> dict[str, Column]:
    prefix = shared_prefix(sheet.cells.columns)
    return {
        header: Column(header, cells, prefix)
        for header, cells in sheet.cells.items()
        if header not in REJECT_COLUMNS
    }


def follows(one: Column, other: Column) -> bool:
    """Whether each value of `other` nearly always comes with the same value of `one`."""
    pairs = pd.DataFrame({"one": one.cells, "other": other.cells}).head(50_000).dropna().drop_duplicates()
    return 0 < len(pairs) <= 1.1 * pairs["other"].nunique()


def _mostly(found: pd.Series) -> bool:
    return bool(len(found)) and bool(found.mean() >= MOST)
