"""What pages and API take from a request. An id is a query parameter, which no browser or proxy rewrites."""

from typing import Annotated, Literal

from fastapi import Depends, Query, Request

from wrenchgraph.plant import Plant


async def _plant(request: Request) -> Plant:  # async, or it would cost a trip to a worker thread
    return request.app.state.plant


ThePlant = Annotated[Plant, Depends(_plant)]
Id = Annotated[str, Query(min_length=1, max_length=1_000, description="In any letter case.")]
Search = Annotated[str, Query(max_length=200, description="Words that must all occur.")]
Symptom = Annotated[str, Query(description="What is seen, in your own words.")]
PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**7)]
MachineOrder = Literal["failures", "downtime", "cost"]
FailureOrder = Literal["probability", "downtime", "cost"]
