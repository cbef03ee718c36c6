"""A survey in words, tables and charts, as the dashboard and the report both show it."""

from typing import Final

from annotator_app.insight.blocks import Block
from annotator_app.insight.sections.accuracy import accuracy_section
from annotator_app.insight.sections.costs import costs_section
from annotator_app.insight.sections.forecast import forecast_section
from annotator_app.insight.sections.work import work_section
from annotator_app.insight.survey import Survey, Work
from annotator_app.insight.terms import Terms

TITLES: Final = ("Accuracy", "Forecast", "Work", "Cost model")


def sections(survey: Survey, work: Work, terms: Terms) -> dict[str, list[Block]]:
    """By title. `work` is everyone's, or that of one of the survey's annotators."""
    contents = (
        accuracy_section(survey, work),
        forecast_section(survey, work, terms),
        work_section(survey, work),
        costs_section(work),
    )
    return dict(zip(TITLES, contents, strict=True))
