"""The API's types, derived from the answers' own declarations."""

import operator
from collections.abc import Sequence
from dataclasses import MISSING, fields, is_dataclass
from datetime import UTC, datetime
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import pandas as pd
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema, create_model

from recommender.materials import finding
from wrenchgraph.answers.common.declaring import IN_UTC, UNSERVED, Listing, marks_of

_LOCAL = Annotated[datetime, WithJsonSchema({"type": "string", "format": "date-time-local"})]
_UTC = Annotated[datetime, AfterValidator(lambda moment: moment.replace(tzinfo=UTC))]


class Finding(BaseModel):
    """A reason in words, with its figures in SI beside it."""

    model_config = ConfigDict(extra="allow")
    text: str


def schema_of(hint: Any) -> Any:
    kind, marks, _ = marks_of(hint)
    origin, parts = get_origin(kind), get_args(kind)
    if kind is pd.DataFrame:
        return schema_of(list[marks[0]])  # type: ignore[valid-type]
    if origin in (Union, UnionType):
        return reduce(operator.or_, map(schema_of, parts))
    if origin in (list, dict, Sequence):
        return origin[tuple(map(schema_of, parts))]
    if origin is Listing:
        return _page_of(parts[0])
    if isinstance(kind, type) and is_dataclass(kind):
        return _model_of(kind)
    return {datetime: _UTC if IN_UTC in marks else _LOCAL, finding.Finding: Finding}.get(kind, kind)


@cache
def _model_of(declared: Any) -> type[BaseModel]:
    hints, served = get_type_hints(declared, include_extras=True), dict[str, Any]()
    for field in fields(declared):
        _, marks, words = marks_of(hints[field.name])
        if UNSERVED not in marks:
            default = ... if field.default is MISSING else field.default
            served[field.name] = schema_of(hints[field.name]), Field(default, description=words)
    return create_model(declared.__name__, **served)


@cache
def _page_of(row: Any) -> type[BaseModel]:
    counts: dict[str, Any] = dict.fromkeys(("total", "offset", "limit"), (int, ...))
    return create_model(f"{row.__name__}Page", items=(schema_of(list[row]), ...), **counts)
