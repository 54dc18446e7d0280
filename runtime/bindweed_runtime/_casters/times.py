"""Durations and system times, as a count of ticks of `numerator / denominator` seconds."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def fits(value: object, is_time: bool) -> bool:
    return isinstance(value, datetime if is_time else timedelta)


def ticks_in(value: datetime | timedelta, numerator: int, denominator: int, whole: bool) -> float:
    """A naive datetime is in local time."""
    span = value.astimezone(UTC) - _EPOCH if isinstance(value, datetime) else value
    ticks = Fraction(span // _MICROSECOND * denominator, 10**6 * numerator)
    if whole and ticks.denominator != 1:
        raise ValueError(f"{value} is no whole number of {Fraction(numerator, denominator)} s")
    return int(ticks) if whole else float(ticks)


def from_ticks(ticks: float, numerator: int, denominator: int, is_time: bool) -> object:
    span = round(Fraction(ticks) * numerator * 10**6 / denominator) * _MICROSECOND
    return _EPOCH + span if is_time else span
