"""A part's attributes as they are typed, on the command line and in a URL."""

from collections.abc import Iterable


def parse_attributes(texts: Iterable[str]) -> dict[str, list[str]]:
    attributes: dict[str, list[str]] = {}
    for text in texts:
        kind, _, value = (piece.strip() for piece in text.partition("="))
        if not kind or not value:
            raise ValueError(f"{text!r} is not KIND=VALUE, such as process=stamping")
        attributes.setdefault(kind, []).append(value)
    return attributes
