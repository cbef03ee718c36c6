"""Flags, unsure marks and exclusions come back from JSON Lines, and last through teamwork."""

import json
import shutil

import pytest

from annotator_app.project.records import Mark
from annotator_app.session.editing.batch_edits import Place
from tests.support.samples import TAGGED, read_jsonl, write_conllu
from tests.support.team import confirm

REMARKS = [
    {"flag": "ask Ω", "unsure": [False, True, False]},
    {"excluded": True, "flag": ""},
    {},
    {"unsure": [True, False, False]},
]


def write_jsonl(path, remarks=REMARKS):
    records = (
        {"words": [f"{path.stem}{n}", "tide", "turns"], "tags": ["DET", "NOUN", "VERB"], **each}
        for n, each in enumerate(remarks)
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def remarks_of(records):
    return [{key: r[key] for key in ("flag", "unsure", "excluded") if key in r} for r in records]


@pytest.fixture
def team(make_team, tmp_path):
    return make_team(write_jsonl(tmp_path / "a.jsonl"))


@pytest.mark.parametrize("existing_tags", ["suggestions", "confirmed", "ignore"])
def test_they_come_back_with_new_and_add(cli, desk, tmp_path, existing_tags):
    desk.session.edits.flag(1, "why?")
    desk.session.edits.mark_words([Place(2, 1)], Mark.UNSURE)
    desk.session.edits.exclude([3])
    first = remarks_of(desk.exported())
    project, option = tmp_path / "again.roi", f"--existing-tags={existing_tags}"
    said = cli("new", project, tmp_path / "out.jsonl", option)
    assert "Also imported: 1 flag, 1 unsure word, 1 excluded sentence." in said
    assert not cli.stderr
    cli("add", project, write_jsonl(tmp_path / "more.jsonl"), option)
    cli("export", project, out := tmp_path / "again.jsonl")
    assert remarks_of(read_jsonl(out)) == first + REMARKS
    assert json.loads(cli("status", project, "--json", "--quick"))["excluded"] == 2


def test_an_excluded_sentence_is_not_served_until_it_is_restored(team):
    lead = team.open()
    confirm(lead)
    assert lead.current.sentence.id == 3
    assert lead.session.edits.restore([2]) == 1
    assert remarks_of(team.exported())[1] == {"flag": ""}


def test_they_are_in_a_hand_out_and_outlast_merges_of_work_on_their_sentences(team):
    a, b = team.hand_out("A", "B")
    assert remarks_of(a.exported()) == REMARKS
    a.session.edits.retag_words({Place(2, 0): "X", Place(1, 0): "X"})
    b.session.review(1)
    b.editor.move_to(2)
    b.session.repairs.split_sentence()
    for _ in range(2):
        assert "Nothing is disputed" in team.merge(a, b)
        split = [{"flag": "ask Ω", "unsure": [False, True]}, {}]
        assert remarks_of(team.exported()) == split + REMARKS[1:]
        confirm(a, 3)


def test_one_annotators_change_holds_against_an_untouched_copy_and_can_be_undone(team):
    a, b = team.hand_out("A", "B")
    a.session.edits.flag(1, "settled")
    a.session.edits.mark_words([Place(4, 0)], None)
    a.session.edits.restore([2])
    confirm(b, 3)
    assert "Nothing is disputed" in team.merge(a, b)
    assert remarks_of(team.exported()) == [REMARKS[0] | {"flag": "settled"}, {"flag": ""}, {}, {}]
    for _ in range(3):
        a.editor.undo()
    team.merge(a, b)
    assert remarks_of(team.exported()) == REMARKS


@pytest.mark.parametrize("has_work", [False, True])
def test_text_that_a_merge_adds_brings_its_own(cli, team, tmp_path, has_work):
    copy = shutil.copy(team.path, tmp_path / "copy.roi")
    cli("add", copy, write_jsonl(tmp_path / "b.jsonl"))
    cli("add", team.path, write_conllu(tmp_path / "c.conllu", ["rain"]))
    if has_work:
        confirm(team.open(copy), 3)
    cli("merge", team.path, copy)
    assert remarks_of(team.exported()) == [*REMARKS, {}, *REMARKS]
    (a,) = team.hand_out("A")
    a.session.edits.retag_words({Place(7, 0): "X"})
    team.merge(a)
    assert remarks_of(team.exported()) == [*REMARKS, {}, *REMARKS]


def test_tag_carries_them_through(cli, make_team, tmp_path):
    team = make_team(TAGGED, existing_tags="confirmed")
    cli("tag", team.path, path := write_jsonl(tmp_path / "a.jsonl"), path)
    assert remarks_of(read_jsonl(path)) == REMARKS


def test_values_of_another_kind_are_left_out_with_a_warning(cli, tmp_path):
    odd = [
        {"flag": None, "unsure": None, "excluded": 1.0},
        {"flag": 3, "unsure": [True], "excluded": "no"},
        {"flag": "a\ud800"},
    ]
    cli("new", project := tmp_path / "p.roi", write_jsonl(tmp_path / "a.jsonl", odd))
    for key in ("flag", "unsure", "excluded"):
        assert f'first in line 2: "{key}" must' in cli.stderr
    cli("export", project, out := tmp_path / "out.jsonl")
    assert remarks_of(read_jsonl(out)) == [{"excluded": True}, {}, {"flag": "a?"}]
