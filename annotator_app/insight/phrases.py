"""Numbers in words, with no more digits than they deserve."""

from collections.abc import Callable
from typing import Final

from annotator_app.insight.estimate import Estimate

UNKNOWN: Final = "—"


def duration(hours: float) -> str:
    if hours < 1:
        return f"{60 * hours:.0f} min" if hours >= 1 / 60 or not hours else f"{3600 * hours:.0f} s"
    return f"{hours:.1f} h" if hours < 100 else f"{hours:,.0f} h"


def money(amount: float) -> str:
    """In the currency of the hourly rate, which the project does not know."""
    return f"{amount:,.2f}" if abs(amount) < 10 else f"{amount:,.0f}"


def percent(share: float) -> str:
    return f"{share:.2%}" if 0.99 < share < 1 else f"{share:.1%}"


def whole(number: float) -> str:
    return f"{number:,.0f}"


def span(estimate: Estimate, spell: Callable[[float], str]) -> str:
    return f"{spell(estimate.low)} to {spell(estimate.high)}"


def known(number: float | None, spell: Callable[[float], str]) -> str:
    return UNKNOWN if number is None else spell(number)
