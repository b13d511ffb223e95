"""Operating states, such as `vibration high`: recent readings judged against the machine's own normal."""

import numpy as np
import pandas as pd

RECENT_READINGS = 2
NORMAL_READINGS = 90
LEAST_READINGS = 14
DEVIATIONS = 2.5
STATE_LASTS_DAYS = 7
QUARTILES_PER_DEVIATION = 1.349  # of a normal distribution


def judge_readings(readings: pd.DataFrame) -> pd.DataFrame:
    """Add `normal` and `state` (none where all is normal) to daily `machine, signal, date, mean` rows.

    A day is judged by itself and the days before it alone. Medians and quartiles keep an earlier
    excursion from passing for normal.
    """
    readings = readings.sort_values(["machine", "signal", "date"], ignore_index=True)
    if readings.empty:
        return readings.assign(normal=np.nan, state=pd.Series(dtype="str"))
    series = readings.groupby(["machine", "signal"], sort=False).ngroup()
    means = readings["mean"].groupby(series)
    recent = means.rolling(RECENT_READINGS, min_periods=1).mean().to_numpy()
    earlier = means.shift(RECENT_READINGS).groupby(series).rolling(NORMAL_READINGS, LEAST_READINGS)
    lower, normal, upper = (earlier.quantile(share).to_numpy() for share in (0.25, 0.5, 0.75))
    allowed = np.maximum(DEVIATIONS * (upper - lower) / QUARTILES_PER_DEVIATION, 1e-6 * np.abs(normal))
    state = readings["signal"] + np.where(recent > normal, " high", " low")
    return readings.assign(normal=normal, state=state.where(np.abs(recent - normal) > allowed))


def states_before(judged: pd.DataFrame, moments: pd.DataFrame) -> pd.DataFrame:
    """Each `machine, date` row's abnormal last readings of the week before. `moment` numbers the row."""
    asked = moments[["machine", "date"]].assign(moment=np.arange(len(moments)))
    asked = asked.merge(judged.loc[judged["state"].notna(), ["machine", "signal"]].drop_duplicates())
    latest = pd.merge_asof(
        asked.astype({"date": judged["date"].dtype}).sort_values("date"),
        judged.assign(read_on=judged["date"]).sort_values("date"),
        on="date",
        by=["machine", "signal"],
        allow_exact_matches=False,
        tolerance=pd.Timedelta(days=STATE_LASTS_DAYS),
    )
    return latest.dropna(subset="state").sort_values(["moment", "state"], ignore_index=True)
