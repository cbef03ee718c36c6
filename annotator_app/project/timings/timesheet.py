"""Time, work and pay for each annotator and day."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from typing import Final, NamedTuple, Self

from annotator_app.errors import Progress, UserError, no_progress, shares
from annotator_app.project.log.reader import Entry
from annotator_app.project.store import Store
from annotator_app.project.timings.piecework import earnings
from annotator_app.project.timings.scope import Scope
from annotator_app.wording import counted

COLUMNS: Final = (
    *("annotator", "date", "clock", "hours", "active_seconds", "other_seconds", "interruptions"),
    *("sentences", "words", "duplicates", "paid_by", "rate", "pay"),
)
_MILLISECONDS_AN_HOUR: Final = 3_600_000
_CENT: Final = Decimal("0.01")


class Unit(StrEnum):
    HOUR = "hour"
    WORD = "word"
    SENTENCE = "sentence"


@dataclass
class Workday:
    annotator: str
    day: date
    milliseconds: int = 0
    other_milliseconds: int = 0
    interruptions: int = 0
    sentences: int = 0
    words: int = 0
    duplicates: int = 0


class Pay(NamedTuple):
    rate: Decimal
    unit: Unit

    @classmethod
    def parse(cls, rate: str, unit: Unit) -> Self:
        """With a decimal point or comma."""
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", rate := rate.strip()):
            whole, decimal = rate.replace(",", ""), rate.replace(",", ".")
            raise UserError(f"The rate {rate} could mean {whole} or {decimal}. Write one of those.")
        if not re.fullmatch(r"\d{1,9}([.,]\d{0,6})?|[.,]\d{1,6}", rate):
            raise UserError(
                f"Cannot read the rate {rate!r}: write it as 18.50, with up to nine digits "
                "before the point and six after, and no sign, grouping or currency."
            )
        return cls(Decimal(rate.replace(",", ".")), unit)

    def of(self, day: Workday) -> Decimal:
        amount = {
            Unit.HOUR: self.rate * day.milliseconds / _MILLISECONDS_AN_HOUR,
            Unit.WORD: self.rate * day.words,
            Unit.SENTENCE: self.rate * day.sentences,
        }[self.unit]
        return amount.quantize(_CENT, ROUND_HALF_UP) + 0  # The sum has no minus before a zero.


class Totals(NamedTuple):
    hours: Decimal
    sentences: int
    words: int
    pay: Decimal | None

    @classmethod
    def of(cls, days: Sequence[Workday], pay: Pay | None) -> Self:
        """The pay is that of the rows, each rounded, so that it agrees with the file."""
        return cls(
            Decimal(sum(day.milliseconds for day in days)) / _MILLISECONDS_AN_HOUR,
            sum(day.sentences for day in days),
            sum(day.words for day in days),
            sum(map(pay.of, days), Decimal("0.00")) if pay else None,
        )

    def figures(self) -> list[str]:
        pay = "" if self.pay is None else f"{self.pay:,}"
        return [f"{self.hours:,.2f}", f"{self.sentences:,}", f"{self.words:,}", pay]

    def summary(self) -> str:
        work = f"{counted(self.sentences, 'sentence')}, {counted(self.words, 'word')}"
        pay = "" if self.pay is None else f", pay {self.pay:,}"
        return f"{self.hours:,.2f} active hours, {work}{pay}"


def workdays(
    store: Store, entries: Sequence[Entry], progress: Progress = no_progress
) -> list[Workday]:
    """From the whole log in order. A visit counts on the day on which it ended."""
    days: dict[tuple[date, str], Workday] = {}
    for entry, pieces in earnings(store, (entry for entry, _ in shares(entries, progress))):
        if not (entry.work or any(pieces)):
            continue
        day = days.setdefault((entry.day, entry.annotator), Workday(entry.annotator, entry.day))
        day.sentences += pieces.sentences
        day.words += pieces.words
        day.duplicates += pieces.duplicates
        if work := entry.work:
            milliseconds = round(round(work.seconds, 3) * 1000)  # As the table of visits has it.
            day.milliseconds += milliseconds
            day.other_milliseconds += 0 if entry.visit else milliseconds
            day.interruptions += work.interrupted
    return [days[key] for key in sorted(days)]


def still_open(open_seconds: Mapping[str, float], scope: Scope) -> str:
    """A remark on the time that no timesheet has yet, or none."""
    seconds = sum(own for name, own in open_seconds.items() if scope.has_annotator(name))
    remark = f"Sentences that are still open hold {seconds:,.0f} s, which count once they are left."
    return remark if seconds >= 1 else ""


def timesheet_rows(days: Iterable[Workday], pay: Pay | None) -> Iterator[list[object]]:
    for day in days:
        hours = Totals.of([day], None).hours.quantize(Decimal("0.0001"), ROUND_HALF_UP)
        seconds = (Decimal(ms).scaleb(-3) for ms in (day.milliseconds, day.other_milliseconds))
        yield [
            *(day.annotator, day.day, "active", hours, *seconds, day.interruptions),
            *(day.sentences, day.words, day.duplicates),
            *((pay.unit.value, pay.rate, pay.of(day)) if pay else (None, None, None)),
        ]
