"""Bytes to text. The library ranks the encodings; where it is unsure, the user is asked."""

import io
import re
from itertools import islice

import chardet

from kg_ingest.errors import IngestError, UnsettledError

WESTERN = "windows-1252"
# What Windows and Excel save text in, anywhere in the world.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("gb18030", "big5"),
)
# In the library's confidence: enough text to go by, and a clear lead over the next reading.
_ENOUGH, _LEAD = 0.04, 2.5
# What other text looks like when it is read as Western: UTF-8 a byte at a time, a sign inside a word,
# letters that only Icelandic has, or a run of accents.
_GARBLED = re.compile(
    r"[ÂÃ][¡-¿]|â€|\ufffd|[a-z]{2}[¹³¿£¥][a-z]|[ðþ]"
    r"|\b[À-ÿ]{3}\b|(?=[^\0-\x7f]{0,3}[À-ÿ])[^\0-\x7f\xa0«»“”„…]{4}"
)
_NO_TEXT = "it is no text file, workbook or Parquet file. If it is text, name its --encoding."


def decoded(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note where its encoding is an unusual one that nobody named."""
    used = encoding or _encoding(content)
    try:
        text = content.decode(used)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise IngestError(f"line {line} is not in {used}. Mend it, or name another --encoding.") from None
    if text.count("\0") * 20 > len(text):
        raise IngestError(_NO_TEXT)
    is_usual = encoding or used == WESTERN or used.startswith("utf")
    return text.removeprefix("\ufeff"), [] if is_usual else [f"Read as {used}."]


def _encoding(content: bytes) -> str:
    if content.isascii() and b"\0" not in content[:1000]:
        return "utf-8"  # the library takes a tenth of a second to start
    sample = _sample(content)
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=ENCODINGS)
    ranked = {guess["encoding"].lower(): guess["confidence"] for guess in guesses if guess["encoding"]}
    if not ranked:
        raise IngestError(_NO_TEXT)
    if (best := next(iter(ranked))).startswith(("utf", "ascii")):
        return best.replace("ascii", "utf-8")
    readings: dict[str, str] = {}  # each different text, with the likeliest encoding that gives it
    for name in ranked:
        readings.setdefault(sample.decode(name, "replace"), name)
    western = sample.decode(WESTERN, "replace")
    if not _GARBLED.search(western) and ranked.get(readings.get(western, ""), 0) >= 0.8 * ranked[best]:
        return WESTERN
    rivals = list(readings.values())[1:]
    is_clear = ranked[best] >= max([_ENOUGH, *(_LEAD * ranked[name] for name in rivals)])
    if is_clear and readings.get(western) != best:
        return best
    others = [name for text, name in readings.items() if text != western][:5]
    choices = [WESTERN, *others] if is_clear else [*others, WESTERN]
    lines = (line.decode(choices[0], "replace") for line in io.BytesIO(content) if not line.isascii())
    problem = f"its encoding is unclear. As {choices[0]}, a line reads {next(lines, '').strip()[:200]!r}."
    raise UnsettledError(problem, "encoding", *choices)


def _sample(content: bytes) -> bytes:
    """The first line and the cells that are not ASCII, which a long file may have few of, and late."""
    if b"\0" in content[:1000].partition(b"\n")[0] or content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content[:100_000]  # UTF-16 cannot be cut at a byte
    lines = islice((line for line in io.BytesIO(content) if not line.isascii()), 2000)
    cells = (cell for line in lines for cell in re.split(rb'[,;\t"\r\n]', line) if not cell.isascii())
    first = re.split(rb"[\r\n]", content[:1000])[0]
    return b"\n".join([first[:60] if first.isascii() else b"", *dict.fromkeys(cells), b""])
