"""Time stamps with an offset from UTC, as the time that the plant's clocks showed."""

from zoneinfo import ZoneInfo, available_timezones

import pandas as pd
import tzlocal

from kg_ingest.errors import IngestError

_STAMP = (
    r"(?i)^(.*[T :][0-9]{1,2}[:.][0-9]{2}(?:[:.][0-9]{2})?(?:[.,][0-9]+)?(?: ?[ap]m)?) ?"
    r"(Z|UTC|GMT|(?:UTC|GMT)? ?[+-](?:0?[0-9]|1[0-4])(?::?[0-5][0-9])?)$"
)
_OWN_ZERO = ZoneInfo("Europe/London")  # as in Dublin and Lisbon, +00:00 is the plant's own in winter


def named_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        wanted = name.casefold().replace(" ", "_")
        close = sorted(zone for zone in available_timezones() if f"/{zone.casefold()}".endswith(f"/{wanted}"))
        hint = f"Did you mean {close[0]}?" if close else "Name one like Europe/Berlin or America/Chicago."
        raise IngestError(f"There is no time zone '{name}'. {hint}") from None


def split_offsets(text: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The text without its offset, and the offset of each cell that has one."""
    stamped = text.str.fullmatch(_STAMP)
    if not stamped.any():
        return text, pd.Series(pd.NaT, index=text.index, dtype="timedelta64[us]")
    codes, written = text.where(stamped).str.replace(_STAMP, r"\2", regex=True).factorize()
    parts = pd.Series(written).str.extract(r"([+-])([0-9]{1,2}?):?([0-9]{2})?$")
    minutes = parts[1].astype("float64").fillna(0) * 60 + parts[2].astype("float64").fillna(0)
    offsets = pd.to_timedelta(minutes.mask(parts[0] == "-", -minutes), unit="min").astype("timedelta64[us]")
    return text.str.replace(_STAMP, r"\1", regex=True), offsets.reindex(codes).set_axis(text.index)


def clock_times(dates: pd.Series, offsets: pd.Series, zone: ZoneInfo | None) -> pd.Series:
    """Without a `zone`, an offset other than zero is the plant's own, and tells how to read UTC beside it."""
    instants = (dates - offsets).dropna()
    if instants.empty:
        return dates
    offsets = offsets[instants.index]
    own = offsets != pd.Timedelta(0)
    if not own.any() and len(instants) > 1 and (instants == instants.dt.normalize()).all():
        return dates  # days, which a program has written as times
    if zone or not own.any():
        return _in_zone(instants, zone or tzlocal.get_localzone()).reindex(dates.index).fillna(dates)
    if own.all() or (_in_zone(instants, _OWN_ZERO) == dates[instants.index]).all():
        return dates
    known = offsets[own].groupby(instants[own]).first()
    shifted = instants[~own] + known.reindex(instants[~own], method="nearest").to_numpy()
    return shifted.reindex(dates.index).fillna(dates)


def _in_zone(instants: pd.Series, zone: ZoneInfo) -> pd.Series:
    return instants.dt.tz_localize("UTC").dt.tz_convert(zone).dt.tz_localize(None)
