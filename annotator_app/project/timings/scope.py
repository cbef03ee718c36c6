"""Whose work, and of which days."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from annotator_app.errors import UserError
from annotator_app.wording import listed


class Period(StrEnum):
    TODAY = "today"
    THIS_WEEK = "this-week"
    LAST_WEEK = "last-week"
    THIS_MONTH = "this-month"
    LAST_MONTH = "last-month"

    def days(self, today: date) -> tuple[date, date]:
        """Its first and its last. A week begins on Monday."""
        day, week = timedelta(days=1), timedelta(weeks=1)
        monday, first = today - today.weekday() * day, today.replace(day=1)
        return {
            Period.TODAY: (today, today),
            Period.THIS_WEEK: (monday, monday + week - day),
            Period.LAST_WEEK: (monday - week, monday - day),
            Period.THIS_MONTH: (first, (first + 31 * day).replace(day=1) - day),
            Period.LAST_MONTH: ((first - day).replace(day=1), first - day),
        }[self]


def parse_day(text: str) -> date:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        with suppress(ValueError):
            return date.fromisoformat(text)
        raise UserError(f"The calendar has no day {text}. The order is year, month, day.")
    raise UserError(f"Cannot read the date {text!r}: write it as YYYY-MM-DD, such as 2026-03-31.")


@dataclass(frozen=True)
class Scope:
    """None sets no limit. Both days are included."""

    annotators: tuple[str, ...] | None = None
    first: date | None = None
    last: date | None = None

    def has_annotator(self, annotator: str) -> bool:
        return self.annotators is None or annotator in self.annotators

    def has(self, annotator: str, day: date) -> bool:
        return self.has_annotator(annotator) and (self.first or day) <= day <= (self.last or day)

    def check(self, worked: Collection[tuple[str, date]], noun: str) -> None:
        """Raises `UserError` if it asks for what is not among these annotators and days."""
        if self.first and self.last and self.first > self.last:
            raise UserError(f"The first day, {self.first}, is after the last, {self.last}.")
        if self == Scope():
            return
        if not (names := sorted({name for name, _ in worked})):
            raise UserError(f"No {noun} has been logged in this project yet.")
        if self.annotators == ():
            raise UserError("Choose at least one annotator.")
        if strangers := [name for name in self.annotators or () if name not in names]:
            raise UserError(
                f"No {noun} is logged under the name {strangers[0]!r}. "
                f"The names are: {listed(names, 20)}."
            )
        if not any(self.has(*pair) for pair in worked):
            days = [day for name, day in worked if self.has_annotator(name)]
            when = f"from {min(days)} to {max(days)}" if len(set(days)) > 1 else f"on {days[0]}"
            by = f" by {listed(self.annotators)}" if self.annotators else ""
            span = f" from {self.first}" * bool(self.first) + f" to {self.last}" * bool(self.last)
            raise UserError(
                f"No {noun}{by} is logged{span if self.first else f' up{span}'}. "
                f"There is some {when}."
            )
