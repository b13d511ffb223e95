"""What is failing or stale, in sentences for an operator."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from jobs.registry import runs
from jobs.schedule.config import Config
from jobs.tasks.freshness import stale_note
from jobs.tasks.lists import unfinished_load

Facts = dict[str, Any]

RESULTS_AGE_HOURS = 48  # where no job scores; a job has its own times to keep
LOAD_AGE_DAYS = 14  # where a job ingests


def problems(facts: Facts, config: Config) -> list[str]:
    """What makes `status --check` fail."""
    return [*_failures(facts), *_job_problems(facts, config), *_staleness(facts, config)]


def notes(facts: Facts) -> Iterator[str]:
    """What is worth knowing, and is no fault."""
    for task, state in facts["tasks"].items():
        live, published = state["live"], state["published"]
        if state["held"]:
            yield f"The {task} model was rolled back, and stays until `wrenchgraph train` is run by hand."
        if live and published and published["trained_by"] not in (None, live["trained_by"]):
            yield f"The {task} results are not from the live model. Run `wrenchgraph score`."
    failures, newest = facts["tasks"]["failures"], facts["newest_order"]
    if (
        failures["published"]
        and not failures["stale"]
        and newest
        and newest >= failures["published"]["as_of"]
    ):
        yield "There are newer work orders than the results have seen. Run `wrenchgraph score`."


def ages(facts: Facts) -> Facts:
    """Of the newest corrective order, the newest load, and the older of the two tasks' results."""
    loaded = max((load["started"] for load in facts["loads"] if load["complete"]), default=None)
    results = [state["published"]["started"] for state in facts["tasks"].values() if state["published"]]
    newest = facts["newest_order"]
    return {
        "record_days": newest and (datetime.now() - newest).days,
        "load_days": loaded and (runs.now() - loaded) / timedelta(days=1),
        "results_hours": (runs.now() - min(results)) / timedelta(hours=1) if results else None,
    }


def _failures(facts: Facts) -> Iterator[str]:
    unfinished = [one for one in facts["loads"] if not one["complete"]]
    yield from (unfinished_load(one["load"], one["sources"]) for one in unfinished)
    for task, state in facts["tasks"].items():
        for run in state["failing"]:
            yield f"The last {run['step']} of {task} failed, in run {run['run']}. {run['message']}"
        if state["stale"] and not unfinished:  # scoring waits for the load
            yield stale_note(task)
        if state["model_fault"]:
            yield state["model_fault"]
        if state["live"] and not state["published"]:
            yield f"The {task} model has published no results yet. Run `wrenchgraph score`."
    if not any(state["live"] for state in facts["tasks"].values()):
        yield "There are no results yet. Run `wrenchgraph refresh`."


def _job_problems(facts: Facts, config: Config) -> Iterator[str]:
    for job in facts["jobs"]:
        if job["outcome"] == runs.FAILED:
            yield f"The job {job['job']} failed. {job['message']}"
        if (
            job["due"]
            and (datetime.now(UTC) - job["due"]) / timedelta(hours=1) > config.limits.job_delay_hours
        ):
            cause = "is still running." if job["running_since"] else "has not run. Is the scheduler running?"
            yield f"The job {job['job']} was due at {job['due']:%Y-%m-%d %H:%M} UTC, and {cause}"


def _staleness(facts: Facts, config: Config) -> Iterator[str]:
    limits, age = config.limits, facts["ages"]
    scoring = any("score" in job["steps"] and job["due"] for job in facts["jobs"])
    checks = (
        ("The results are", "results_hours", limits.results_age_hours or (not scoring and RESULTS_AGE_HOURS)),
        (
            "The last load is",
            "load_days",
            limits.load_age_days or (config.has_step("ingest") and LOAD_AGE_DAYS),
        ),
        ("The newest corrective order is", "record_days", limits.record_age_days),
    )
    for subject, name, limit in checks:
        if limit and (age[name] or 0) > limit:
            yield f"{subject} {age[name]:,.0f} {name.partition('_')[2]} old, and the limit is {limit:g}."
