"""What a project's lead says of money and aims."""

from dataclasses import dataclass, replace
from typing import Final, Self

from annotator_app.errors import UserError
from annotator_app.project.records import Settings

MOST_MONEY: Final = 1e9


@dataclass(frozen=True)
class Terms:
    """See `Settings`. None is not given."""

    hourly_rate: float | None = None
    error_worth: float | None = None
    target_accuracy: float | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.hourly_rate, settings.error_worth, settings.target_accuracy)

    def applied_to(self, settings: Settings) -> Settings:
        return replace(settings, **vars(self))

    def amended(self, rate: float | None, worth: float | None, percent: float | None) -> Self:
        """With those that were given on the command line."""
        for name, amount in (("--rate", rate), ("--error-worth", worth)):
            if amount is not None and not 0 < amount <= MOST_MONEY:
                raise UserError(f"{name} must be above 0, and at most {MOST_MONEY:,.0f}.")
        if percent is not None and not 1 < percent <= 100:
            raise UserError("--target is a percentage above 1 and up to 100, such as 97.5.")
        target = percent / 100 if percent else self.target_accuracy
        return type(self)(rate or self.hourly_rate, worth or self.error_worth, target)
