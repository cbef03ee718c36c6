import json
from datetime import timedelta

import pytest

from annotator_app.project.records import WorkKind
from selection import CostModel
from tests.support.samples import TAGGED


def times(desk):
    row = desk.log()[-1]
    return float(row["active_seconds"]), float(row["wall_seconds"]), row["interrupted"]


def test_thinking_counts_up_to_the_limit(desk):
    desk.work(120)
    desk.finish(100)
    assert times(desk) == (220, 220, "0")


def test_a_longer_stretch_is_left_out_and_teaches_nothing(desk):
    desk.work(4)
    desk.work(121)
    desk.finish(3)
    desk.runner.finish_all()
    assert times(desk) == (7, 128, "1")
    assert desk.session.status.cost_model == CostModel()


def test_a_pause_stops_the_clock(desk):
    desk.clock.wait(4)
    desk.session.timer.pause()
    desk.clock.wait(1000)
    desk.session.timer.resume()
    desk.finish(3)
    assert times(desk) == (7, 1007, "0")


def test_the_computers_sleep_interrupts_a_visit_and_is_not_counted(desk):
    desk.work(4)
    desk.clock.calendar += timedelta(seconds=50)
    desk.finish(3)
    assert times(desk) == (7, 57, "1")


def test_setting_the_calendar_back_changes_no_time(desk):
    desk.clock.calendar -= timedelta(hours=1)
    desk.finish(8)
    assert times(desk) == (8, 8, "0")


def test_time_before_a_restart_is_kept_once(desk):
    desk.work(5)
    desk.session.save()
    desk.clock.wait(60)
    desk.restart()
    desk.finish(2)
    assert (len(desk.log()), times(desk)) == (1, (7, 67, "1"))


def test_time_on_a_sentence_that_somebody_else_then_finished_is_kept(desk):
    desk.work(5)
    desk.session.save()
    desk.restart("second")
    desk.finish(3)
    for _ in range(2):
        desk.restart("first")
    desk.finish(2)
    own = [row for row in desk.log() if row["annotator"] == "first"]
    assert [(row["sentence_id"], row["action"], row["active_seconds"]) for row in own] == [
        ("s0", "leave", "5.0"),
        ("s1", "confirm", "2.0"),
    ]


def test_the_end_of_a_repair_is_not_the_next_visits_time_too(desk):
    with desk.session.timer.doing_other_work(WorkKind.REPAIR):
        desk.session.repairs.edit_word("a")
        desk.work(4)
    desk.finish(2)
    assert [row["active_seconds"] for row in desk.log()] == ["0.0", "0.0", "4.0", "2.0"]


def test_costs_are_learnt_for_each_annotator_and_survive_a_restart(desk):
    for _ in range(3):
        desk.finish(6)
    desk.runner.finish_all()
    learnt = desk.session.status.cost_model
    assert learnt.seconds(5, 4) == pytest.approx(6, rel=0.15)
    desk.restart()
    assert desk.session.status.cost_model == learnt
    desk.restart("second")
    assert desk.session.status.cost_model == CostModel()


def test_the_log_holds_what_was_predicted_beforehand(make_desk):
    desk = make_desk(TAGGED)
    desk.editor.choose("X")
    desk.editor.choose("X")
    desk.editor.move_to(1)
    desk.editor.choose("NOUN")  # Back as it was shown, so no correction.
    desk.work(3)
    desk.editor.confirm()
    desk.runner.finish_all()
    (row,) = desk.log()
    assert row["started_at"] == "2026-03-02T09:00:00.000+01:00"
    assert (row["sentence_id"], row["length"], row["corrections"]) == ("s0", "5", "1")
    assert json.loads(row["final_tags"]) == ["X", *json.loads(row["shown_tags"])[1:]]
    expected = 12.57 + 3.80 * 5 + 5.39 * float(row["expected_corrections"])
    assert float(row["predicted_seconds"]) == pytest.approx(expected)


def test_a_name_stays_text_in_a_spreadsheet(desk):
    desk.restart("=1+1")
    desk.finish()
    assert desk.log()[0]["annotator"] == "'=1+1"
