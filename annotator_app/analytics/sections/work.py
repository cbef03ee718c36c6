"""Where the time went."""

from annotator_app.analytics.effort import Effort
from annotator_app.analytics.presentation.blocks import Block, Charts, Heading, Note, Table
from annotator_app.analytics.presentation.chart import Chart, Series
from annotator_app.analytics.presentation.phrases import known, percent, whole
from annotator_app.analytics.survey import Survey, Work
from annotator_app.wording import duration

_HEADER = (
    "Annotator",
    "Time",
    "In review and repair",
    "Sentences",
    "Words",
    "Words an hour",
    "Corrections a word",
)


def work_section(survey: Survey, work: Work) -> list[Block]:
    effort = work.effort
    if not survey.annotators:
        return [Note("Nothing has been timed yet. Figures appear once a sentence is confirmed.")]
    is_team = work is survey.everyone and len(survey.annotators) > 1
    shown = {name: own for name, own in survey.annotators.items() if is_team or own is work}
    rows = [_row(name, own.effort) for name, own in shown.items()]
    blocks: list[Block] = [Table(_HEADER, rows + [_row("Everyone", effort)] * is_team)]
    if is_team:
        blocks.append(Note("A sentence that two people confirmed counts for both."))
    if survey.orders and work is survey.everyone:
        by_order = [_row(order, its_effort) for order, its_effort in survey.orders.items()]
        blocks += [Heading("The study"), Table(("Order", *_HEADER[1:]), by_order)]
    if len(effort.stretches) > 1:
        blocks.append(Charts(_charts(effort)))
    else:
        blocks.append(Note("Too little data for a trend: it needs 20 confirmed sentences."))
    blocks.append(Heading("Most often corrected"))
    if not effort.pairs:
        return [*blocks, Note("No suggested tag has been corrected yet.")]
    pairs = [
        (shown, final, whole(times), percent(times / effort.corrections))
        for shown, final, times in effort.pairs
    ]
    return [*blocks, Table(("Shown", "Corrected to", "Times", "Of all corrections"), pairs, 2)]


def _row(name: str, effort: Effort) -> tuple[str, ...]:
    return (
        name,
        *map(duration, (effort.hours, effort.other_hours)),
        *map(whole, (effort.sentences, effort.words)),
        known(effort.words_an_hour, whole),
        known(effort.corrections_a_word, "{:.3f}".format),
    )


def _charts(effort: Effort) -> list[Chart]:
    trends = {
        "Words an hour": {s.hours: s.words_an_hour for s in effort.stretches},
        "Corrections a word": {
            s.hours: s.corrections_a_word
            for s in effort.stretches
            if s.corrections_a_word is not None
        },
    }
    return [
        Chart(title, "Hours spent", [Series("", list(trend), list(trend.values()))], from_zero=True)
        for title, trend in trends.items()
        if trend
    ]
