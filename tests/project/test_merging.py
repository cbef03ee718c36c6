"""Merging copies of a project, and deciding what they differ on."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from annotator_app.corpus.tags.tagset import Tag
from annotator_app.errors import UserError
from annotator_app.project.records import Mark
from annotator_app.project.storage.backups import backups_of
from annotator_app.project.storage.lock import locked
from annotator_app.project.timings.exporting import Kind
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.state import timings_of
from tagger import NO_TAG
from tests.support.paths import PROJECTS
from tests.support.samples import TAGGED, dump, make_project, write_conllu
from tests.support.team import confirm

FIRST = ["DET", "NOUN", "VERB", "ADV", "PUNCT"]


def test_tags_notes_and_times_arrive_and_a_second_merge_changes_nothing(team):
    a, b = team.hand_out("A", "B")
    a.session.edits.flag(2, "odd")
    b.session.edits.flag(2, "check")
    b.session.edits.mark_words([Place(1, 1)], Mark.UNSURE)
    confirm(a, seconds=11)
    confirm(b, seconds=17)
    assert "work-A-1.roi: 1 sentence confirmed" in team.merge(a, b)
    assert [backup.confirmed for backup in backups_of(team.path)] == [0]
    first, second, *_ = team.exported()
    assert (first["tags"], first["status"], first["unsure"][1]) == (FIRST, "confirmed", True)
    assert second["flag"] == "odd; check"
    times = [(row["annotator"], row["active_seconds"]) for row in team.log()]
    assert times == [("A", "11.0"), ("B", "17.0")]
    before = dump(team.path)
    assert team.merge(b, a).count("no new work") == 2
    assert dump(team.path) == before


def test_a_disputed_word_is_not_trained_on_served_or_exported_until_it_is_decided(team):
    a, b, c = team.hand_out("A", "B", "C")
    confirm(a, left="ADJ")
    confirm(b)
    confirm(c)
    assert "1 dispute to adjudicate" in team.merge(a, b, c)
    assert list(team.versions()[0].items()) == [("VERB", ["B", "C"]), ("ADJ", ["A"])]
    assert "the ferry [left] early" in team.cli("disputes", team.path)
    assert team.exported()[0]["tags"] == ["DET", "NOUN", None, "ADV", "PUNCT"]
    team.cli("take-back", team.path)
    lead = team.open()
    assert [tag == NO_TAG for tag in lead.loop.snapshot().tags()[:5]] == [0, 0, 1, 0, 0]
    assert lead.current.sentence.name == "s1"
    assert "1 open dispute" in (team.exported() and team.cli.stderr)
    lead.runner.finish_all()
    lead.session.review(1)
    assert lead.current.tags[2] is None
    lead.session.change_settings(replace(lead.session.settings, redecode=True))
    for tag in ("PRON", "DET"):
        lead.editor.move_to(0)
        lead.editor.choose(tag)
        assert lead.current.tags[2] is None

    team.decide("--version", 1)
    assert (team.exported()[0]["tags"], team.exported()[0]["status"]) == (FIRST, "confirmed")
    (decision,) = json.loads(team.cli("disputes", team.path, "--decided", "--json"))["decisions"]
    assert (decision["decided_by"], decision["outcome"]) == ("judge", "VERB")
    assert decision["versions"] == "VERB (B, C); ADJ (A)"
    assert "judge chose VERB" in team.cli("disputes", team.path, "--decided")


def test_a_decision_stands_through_later_merges_but_a_change_made_without_it_is_disputed(team):
    a, b = team.hand_out("A", "B")
    confirm(a, left="ADJ")
    confirm(b)
    team.merge(a, b)
    team.decide("--tag", "AUX")
    confirm(a)
    team.merge(a, b)
    assert (team.versions(), team.exported()[0]["tags"][2]) == ([], "AUX")
    a.session.edits.retag_words({Place(1, 2): "NOUN"})
    team.merge(a)
    assert team.versions() == [{"NOUN": ["A"], "AUX": ["judge"]}]


def test_a_correction_or_an_undo_follows_the_work_that_it_changes(make_team):
    team = make_team([TAGGED[0], "the tide"], existing_tags="confirmed")
    a, b = team.hand_out("A", "B")
    a.session.edits.retag_words({Place(1, 0): "PRON"})
    b.session.edits.retag_words({Place(1, 3): "ADJ"})
    confirm(b)
    team.merge(a, b)
    assert [s["tags"] for s in team.exported()] == [
        ["PRON", "NOUN", "VERB", "ADJ", "PUNCT"],
        ["DET", "NOUN"],
    ]
    for _ in range(4):
        b.editor.undo()
    team.merge(b)
    assert [(s["tags"], s["status"]) for s in team.exported()] == [
        (["PRON", *FIRST[1:]], "confirmed"),
        ([None, None], "untagged"),
    ]


def split_ferry(desk):
    desk.editor.move_to(1)
    desk.session.repairs.split_word(3)


def test_the_same_repair_is_no_dispute_and_its_new_words_tags_are_compared(team):
    a, b = team.hand_out("A", "B")
    for desk, tag in ((a, "PART"), (b, "SYM")):
        split_ferry(desk)
        confirm(desk, ry=tag)
    team.merge(a, b)
    assert team.versions() == [{"PART": ["A"], "SYM": ["B"]}]


@pytest.mark.parametrize(
    ("version", "words", "tags"),
    [(1, ["fer", "ry"], ["ADJ", "PART"]), (2, ["ferry"], ["NOUN"])],
)
def test_either_tokenisation_can_be_chosen_and_comes_with_its_tags(team, version, words, tags):
    a, b = team.hand_out("A", "B")
    split_ferry(a)
    confirm(a, fer="ADJ", ry="PART")
    confirm(b)
    team.merge(b, a)
    assert team.versions() == [{"fer · ry": ["A"], "ferry": ["B"]}]
    assert team.exported()[0]["tags"] == ["DET", None, None, *FIRST[2:]]
    (lead := team.open()).session.review(1)
    with pytest.raises(UserError, match="disputed"):
        lead.session.repairs.edit_word("a")
    assert "choose one of its versions" in team.decide("--tag", "X", fails=True)
    team.decide("--version", version)
    confirm(b)
    assert "Nothing is disputed" in team.merge(a, b)
    first = team.exported()[0]
    assert (first["words"][1:-3], first["tags"][1:-3], first["status"]) == (
        words,
        tags,
        "confirmed",
    )


def test_joining_a_sentence_that_another_has_confirmed_is_disputed(team):
    a, b = team.hand_out("A", "B")
    a.session.repairs.join_sentences()
    confirm(a)
    confirm(b, 2)
    team.merge(a, b)
    assert team.versions() == [{". · the": ["A"], ". · ‖ · the": ["B"]}]
    team.decide("--version", 2)
    assert [(len(s["words"]), s["status"]) for s in team.exported()[:2]] == [(5, "confirmed")] * 2


def test_no_change_to_the_tagset_is_made_without_a_decision(team):
    a, b = team.hand_out("A", "B")
    a.session.tagset_edits.edit_tag("NOUN", Tag("N"))
    a.session.tagset_edits.add_tag(Tag("BOAT", "floats"))
    confirm(a, 1, ferry="BOAT")
    confirm(a, 2, tide="N")
    b.work(100)
    confirm(b, 5)
    b.session.tagset_edits.merge_tags("ADV", "ADJ")
    assert "It adds BOAT to the tagset" in team.merge(a, b)
    assert [s["tags"][1::2] for s in team.exported()[:2]] == [["BOAT", "ADV"], ["NOUN", "ADV"]]
    named = {(row["annotator"], row["new_tag"]) for row in team.open().log(kind=Kind.EVENTS)}
    assert {("A", "N"), ("A", "ADV"), ("B", "NOUN")} <= named
    assert [d["matter"] for d in team.disputes()] == ["ADV", "NOUN", "BOAT"]
    assert team.versions()[2] == {"BOAT": [], "BOAT · floats": ["A"]}
    team.decide("--version", 1)
    team.decide("--version", 2)
    team.decide("--tag", "PROPN")
    assert [s["tags"][1::2] for s in team.exported()[:2]] == [["PROPN", "ADV"], ["N", "ADV"]]
    assert "Nothing is disputed" in team.merge(a, b)


def test_a_tag_that_was_removed_here_and_used_there_comes_back(team):
    (a,) = team.hand_out("A")
    team.open().session.tagset_edits.remove_tag("SYM")
    confirm(a, ferry="SYM")
    assert "It adds SYM" in team.merge(a)
    assert team.exported()[0]["tags"][1] == "SYM"


def test_a_sentence_that_one_excludes_and_one_confirms_is_disputed(team):
    a, b = team.hand_out("A", "B")
    a.editor.exclude()
    confirm(b)
    team.merge(a, b)
    assert team.versions() == [{"excluded": ["A"], "confirmed": ["B"]}]
    assert team.exported()[0]["excluded"]
    team.decide("--version", 2)
    assert (team.exported()[0]["status"], team.exported()[0]["tags"]) == ("confirmed", FIRST)


def test_a_plain_copy_with_text_of_its_own_is_merged_whole(team, tmp_path):
    copy = Path(shutil.copy(team.path, tmp_path / "copy.roi"))
    team.cli("add", team.path, write_conllu(tmp_path / "ours.conllu", ["our words"]))
    team.cli("add", copy, write_conllu(tmp_path / "theirs.conllu", ["the ferry/NOUN sat", "a/DET"]))
    desk = team.open(copy, "A")
    desk.session.review(7)
    split_ferry(desk)
    confirm(desk)
    assert "adds the text of theirs.conllu" in team.merge(desk)
    assert team.exported()[7:] == desk.exported()[6:]
    assert team.exported()[7]["tags"] == ["DET", "X", "X", "VERB"]


def test_two_projects_that_were_made_apart_from_one_file_can_be_merged(team, tmp_path):
    (tmp_path / "other").mkdir()
    desk = team.open(make_project(tmp_path / "other", strategy="corpus-order"), "A")
    confirm(desk)
    team.merge(desk)
    assert team.exported() == desk.exported()


def test_what_is_undone_gives_way_to_a_change_that_was_made_meanwhile(team):
    confirm(lead := team.open(), left="ADJ")
    lead.session.save()
    a, b = team.hand_out("A", "B")
    for desk, tag in ((a, "X"), (b, "VERB")):
        desk.session.edits.retag_words({Place(1, 2): tag})
    a.editor.undo()
    team.merge(a, b)
    assert (team.versions(), team.exported()[0]["tags"]) == ([], FIRST)


def test_a_disputed_words_tags_outlast_changes_to_the_tagset(team):
    a, b = team.hand_out("A", "B")
    confirm(a, left="SYM")
    confirm(b, left="INTJ")
    team.merge(a, b)
    session = team.open().session
    with pytest.raises(UserError, match="some words have that tag"):
        session.tagset_edits.remove_tag("SYM")
    session.tagset_edits.merge_tags("SYM", "INTJ")
    confirm(a)
    team.merge(a)
    assert (team.exported()[0]["tags"][2], team.exported()[0]["status"]) == ("INTJ", "confirmed")


def test_a_name_that_is_used_again_is_another_tag(team):
    (a,) = team.hand_out("A")
    a.session.tagset_edits.edit_tag("NOUN", Tag("N"))
    a.session.tagset_edits.add_tag(Tag("NOUN"))
    confirm(a, the="N")
    team.merge(a)
    for _ in range(2):
        team.decide("--version", 2)
    assert team.exported()[0]["tags"][:2] == ["N", "NOUN"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_note_follows_its_sentence_into_a_join_and_an_exclusion_disputes_one(team, order):
    a, b = team.hand_out("A", "B")
    for sentence_id in (1, 3):
        a.session.review(sentence_id)
        a.session.repairs.join_sentences()
    b.session.edits.flag(2, "odd")
    b.session.edits.exclude([4])
    team.merge(*[a, b][::order])
    assert team.exported()[0]["flag"] == "odd"
    assert [dispute["subject"] for dispute in team.disputes()] == ["text"]


def test_pay_is_the_same_whichever_file_comes_late_and_an_undo_in_two_copies_counts_once(
    team, tmp_path
):
    (early,), (late,) = team.hand_out("A"), team.hand_out("A")
    late.clock.wait(2 * 86_400)
    for desk in (early, late, late):
        confirm(desk)
    twin = team.open(Path(shutil.copy(late.path, tmp_path / "twin.roi")), "A")
    for desk in (late, twin):
        desk.editor.undo()
    team.merge(late, twin, early)
    assert [day["sentences"] for day in team.open().log(kind=Kind.TIMESHEET)] == ["1", "0"]


def test_one_annotators_files_teach_the_cost_model_in_order_of_time(team):
    (early,), (late,) = team.hand_out("A"), team.hand_out("A")
    confirm(early, seconds=11)
    late.session.timer.pause()
    late.clock.wait(3600)
    late.session.timer.resume()
    confirm(late, seconds=17)
    team.merge(late, early)
    assert [timing.seconds for timing in timings_of(team.open().store, "A")] == [11, 17]


def test_a_released_file_is_merged_and_left_as_it_is(cli, tmp_path):
    released = PROJECTS / "version-4.roi"
    ours, theirs = (Path(shutil.copy(released, tmp_path / name)) for name in ("a.roi", "b.roi"))
    assert "no new work" in cli("merge", ours, theirs)
    assert theirs.read_bytes() == released.read_bytes()


def test_a_file_that_cannot_be_merged_is_named_and_nothing_is_merged(team, tmp_path):
    (a,) = team.hand_out("A")
    confirm(a)
    (tmp_path / "other").mkdir()
    stranger = make_project(tmp_path / "other", ["other text"])
    (cut := tmp_path / "cut.roi").write_bytes(a.path.read_bytes()[:20_000])
    before = dump(team.path)
    for path, cause in [
        (stranger, "another project"),
        (team.path, "the project itself"),
        (cut, "damaged"),
        (tmp_path / "corpus.conllu", "not a project"),
        (tmp_path / "missing.roi", "No such file"),
    ]:
        message = team.cli("merge", team.path, a.path, path, fails=True)
        assert path.name in message
        assert cause in message
    assert "A's hand-out" in team.cli("merge", a.path, team.path, fails=True)
    with locked(team.path, "a window of B"):
        assert "open in a window of B" in team.merge(a, fails=True)
    assert dump(team.path) == before
