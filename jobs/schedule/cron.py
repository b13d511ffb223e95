"""Cron expressions as cron reads them.

APScheduler's own trigger starts the week on Monday, wants both day fields to match, and fires twice on
the night the clocks go back.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from itertools import islice

from cronsim import CronSim, CronSimError

NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


@dataclass(frozen=True)
class Cron:
    expression: str
    zone: tzinfo = UTC

    def __post_init__(self) -> None:
        try:
            if not self.times_after(datetime.now(UTC), 1):
                raise ValueError(f"{self.expression!r} never comes")
        except CronSimError as error:
            raise ValueError(f"{self.expression!r} is no cron expression: {str(error).lower()}") from None

    def times_after(self, moment: datetime, count: int) -> list[datetime]:
        times = CronSim(NICKNAMES.get(self.expression, self.expression), moment.astimezone(self.zone))
        # From within a repeated hour, the clock's next 02:30 may be the one that has passed.
        return list(islice((time for time in times if time.timestamp() > moment.timestamp()), count))

    def next_after(self, moment: datetime) -> datetime:
        """In UTC, where times compare as they should."""
        return self.times_after(moment, 1)[0].astimezone(UTC)
