"""Numbers in words, with no more digits than they deserve."""

from collections.abc import Callable
from typing import Final

from annotator_app.analytics.estimate import Estimate

UNKNOWN: Final = "—"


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
