from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from annotator_app.project.records import WorkKind
from annotator_app.project.timings.exporting import Kind
from annotator_app.project.timings.scope import Period, Scope
from annotator_app.project.timings.timesheet import Pay, Unit, Workday
from tests.support.samples import TAGGED, read_csv

MONDAY = date(2026, 3, 2)


def sheet(desk, *columns, **request):
    return [tuple(row[c] for c in columns) for row in desk.log(kind=Kind.TIMESHEET, **request)]


def next_day(desk):
    desk.session.timer.pause()
    desk.clock.wait(24 * 3600)
    desk.session.timer.resume()


@pytest.mark.parametrize(
    ("unit", "rate", "pay"),
    [("hour", "18.50", "0.93"), ("word", "0.0125", "0.13"), ("sentence", "0.1", "0.20")],
)
def test_pay_by_each_unit_rounds_half_a_cent_up(desk, cli, unit, rate, pay):
    desk.finish(100)
    with desk.session.timer.doing_other_work(WorkKind.REVIEW):
        desk.work(30)
    desk.finish(50)
    out = desk.folder / "pay.csv"
    said = cli("timings", desk.path, out, "--kind", "timesheet", "--pay", unit, "--rate", rate)
    assert [",".join(row.values()) for row in read_csv(out)] == [
        f"first,2026-03-02,active,0.0500,180.000,30.000,0,2,10,0,{unit},{rate},{pay}"
    ]
    assert f"0.05 active hours, 2 sentences, 10 words, pay {pay}" in said


@pytest.mark.parametrize(("typed", "rate"), [("18,50", "18.50"), (" 0,125", "0.125")])
def test_a_rate_may_have_a_decimal_comma(typed, rate):
    assert Pay.parse(typed, Unit.HOUR).rate == Decimal(rate)


def test_money_is_decimal():
    assert Pay.parse("1.005", Unit.WORD).of(Workday("A", MONDAY, words=1)) == Decimal("1.01")
    assert str(Pay.parse("0.001", Unit.WORD).of(Workday("A", MONDAY, words=-1))) == "0.00"


def test_a_sentence_earns_once_and_an_undo_is_a_debit_on_its_own_day(desk):
    desk.finish()
    next_day(desk)
    desk.editor.undo()
    next_day(desk)
    desk.finish()
    desk.editor.undo()
    desk.editor.redo()
    next_day(desk)
    desk.session.review(desk.loop.sentence_ids[0])
    desk.finish()
    desk.editor.undo()
    assert sheet(desk, "sentences", "words", "pay", pay=Pay.parse("2", Unit.WORD)) == [
        ("1", "5", "10.00"),
        ("-1", "-5", "-10.00"),
        ("1", "5", "10.00"),
        ("0", "0", "0.00"),
    ]


def test_two_annotators_who_confirm_one_sentence_both_earn(desk):
    desk.finish()
    desk.restart("second")
    desk.session.review(desk.loop.sentence_ids[0])
    desk.finish()
    assert sheet(desk, "annotator", "words") == [("first", "5"), ("second", "5")]


def test_duplicates_that_are_confirmed_together_are_counted_and_earn_nothing(make_desk):
    desk = make_desk([TAGGED[0]] * 3)
    desk.editor.confirm(with_duplicates=True)
    assert sheet(desk, "sentences", "words", "duplicates") == [("1", "5", "2")]


def test_splitting_and_joining_earn_no_word_twice(desk):
    def confirm_again(place):
        desk.session.review(desk.loop.sentence_ids[place])
        desk.finish()

    desk.finish()
    desk.session.review(desk.loop.sentence_ids[0], cursor=2)
    desk.session.repairs.split_sentence()
    confirm_again(1)
    assert sheet(desk, "sentences", "words") == [("1", "5")]
    desk.session.review(desk.loop.sentence_ids[1])
    desk.session.repairs.join_sentences()
    confirm_again(1)
    assert sheet(desk, "sentences", "words") == [("1", "10")]


def test_a_visit_counts_on_the_local_day_on_which_it_ended(desk, cli):
    desk.clock.calendar = datetime.fromisoformat("2026-03-02T23:59:00-08:00")
    desk.finish(20)
    desk.work(50)
    desk.session.save()
    said = cli("timings", desk.path, desk.folder / "t.csv", "--kind", "timesheet")
    assert "still open hold 50 s" in said
    assert sheet(desk, "date", "active_seconds") == [("2026-03-02", "20.000")]
    desk.finish(5)
    assert sheet(desk, "date", "active_seconds")[1:] == [("2026-03-03", "55.000")]
    (visit,) = desk.log(scope=Scope(first=MONDAY + timedelta(1)))
    assert visit["started_at"].startswith("2026-03-02T23:59:20")


@pytest.mark.parametrize(
    ("period", "today", "first", "last"),
    [
        ("today", "2026-03-02", "2026-03-02", "2026-03-02"),
        ("this-week", "2026-03-01", "2026-02-23", "2026-03-01"),
        ("last-week", "2026-01-05", "2025-12-29", "2026-01-04"),
        ("this-month", "2028-02-29", "2028-02-01", "2028-02-29"),
        ("this-month", "2026-12-31", "2026-12-01", "2026-12-31"),
        ("last-month", "2026-01-31", "2025-12-01", "2025-12-31"),
    ],
)
def test_periods(period, today, first, last):
    assert tuple(map(str, Period(period).days(date.fromisoformat(today)))) == (first, last)
