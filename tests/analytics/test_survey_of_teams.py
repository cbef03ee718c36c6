"""What the dashboard, the report and `status` make of hand-outs and merged work."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from annotator_app.analytics.survey import Depth, survey
from annotator_app.corpus.tags.tagset import Tag
from tests.support.samples import TAGGED, invented_language, write_conllu
from tests.support.team import confirm


def status(team, path=None):
    return json.loads(team.cli("status", path or team.path, "--json", "--quick"))


def draws_and_pairs(desk):
    found = survey(desk.store, depth=Depth.LOG)
    return found.sample.errors.tolist(), found.everyone.effort.pairs


def accept(desk, n):
    for _ in range(n):
        desk.runner.finish_all()
        desk.work(10)
        desk.editor.confirm()


@pytest.fixture
def sharing(make_team):
    """A team, and the desk of one who has every sentence drawn at random."""
    team = make_team(invented_language(30), strategy="default")
    (desk,) = team.hand_out("A")
    desk.session.change_settings(replace(desk.session.settings, random_share=1))
    accept(desk, 3)
    desk.editor.move_to(desk.current.tags.index("NOUN"))
    desk.editor.choose("X")
    accept(desk, 3)
    return team, desk


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda session: session.tagset_edits.edit_tag("NOUN", Tag("N")), "N"),
        (lambda session: session.tagset_edits.merge_tags("NOUN", "PROPN"), "PROPN"),
    ],
    ids=["renamed", "merged"],
)
def test_a_tag_that_was_renamed_while_a_share_was_out_makes_no_errors(sharing, change, name):
    team, desk = sharing
    errors, pairs = draws_and_pairs(desk)
    assert (len(errors), pairs) == (4, [("NOUN", "X", 1)])
    change((lead := team.open()).session)
    team.merge(desk)
    assert draws_and_pairs(lead) == (errors, [(name, "X", 1)])


def test_nor_does_one_that_was_renamed_in_the_hand_out_alone(sharing):
    team, desk = sharing
    desk.session.tagset_edits.edit_tag("NOUN", Tag("N"))
    accept(desk, 4)
    errors, _ = draws_and_pairs(desk)
    team.merge(desk)
    assert draws_and_pairs(team.open()) == (errors, [("NOUN", "X", 1)])


@pytest.mark.parametrize("step", [1, -1])
def test_whoever_worked_last_does_not_depend_on_the_order_of_merging(team, step):
    early, late = team.hand_out("A", "B")
    late.clock.calendar += timedelta(days=1)
    confirm(early)
    confirm(late)
    team.merge(*[early, late][::step])
    assert status(team)["annotator"] == "B"


def test_status_tells_of_disputes_and_of_shares_that_are_out(team):
    assert (status(team)["disputes"], status(team)["handed_out"]) == (0, [])
    assert "Handed out" not in team.cli("status", team.path)
    a, b = team.hand_out("A", "B", options=("--overlap", 1, "--sentences", 2))
    confirm(a, **dict.fromkeys(a.current.sentence.words[:2], "X"))
    confirm(b)
    confirm(b)
    team.merge(a, b)
    assert status(team)["disputes"] == len(team.disputes()) == 2
    share = [{"annotator": "A", "sentences": 2, "done": 1}]
    assert status(team)["handed_out"] == status(team, a.path)["handed_out"] == share
    said = team.cli("status", team.path)
    assert "Disputes    2 open" in said
    assert "Handed out  1 of 2 sentences done by A\n" in said
    assert "This file   A's hand-out" in team.cli("status", a.path)


def test_a_report_with_pseudonyms_has_no_file_that_is_named_after_anybody(team, tmp_path):
    (desk,) = team.hand_out("Zoë")
    confirm(desk)
    team.merge(desk)
    team.cli("gold", team.path, write_conllu(tmp_path / "zoe-test.conllu", TAGGED))
    for project, title in ((desk.path, "Project"), (team.path, "work")):
        team.cli("report", project, out := tmp_path / "report.html", "--pseudonyms")
        page = out.read_text("utf-8")
        assert f"<title>{title}: " in page
        assert "Zoë" not in page
        assert "zoe" not in page
