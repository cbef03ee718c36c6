import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator_app.errors import CancelledError, UserError
from annotator_app.project.exporting import Unconfirmed
from annotator_app.project.store import Store
from annotator_app.project.timing_log import export_timings
from annotator_app.session.autotagging import export
from annotator_app.session.editor import Editor
from annotator_app.session.session import Session
from selection import CostModel
from tagger import _compiler
from tests.fakes import FakeClock, ManualRunner
from tests.samples import GOLD, TAGGED, UNTAGGED, make_project, read_csv, read_jsonl


class Desk:
    """An annotator's session with time and training under the test's control."""

    def __init__(self, folder, sentences=UNTAGGED, strategy="corpus-order", **options):
        self.folder, self.clock, self.store = folder, FakeClock(), None
        self.path = make_project(folder, sentences, strategy=strategy, **options)
        self.restart()

    def restart(self, annotator="first"):
        """As after a crash: nothing is saved on the way out."""
        if self.store:
            self.store.close()
        self.store, self.runner = Store.open(self.path), ManualRunner()
        self.session = Session.load(self.store, self.runner, self.clock, annotator)
        self.editor = Editor(self.session)
        self.session.start()

    @property
    def current(self):
        return self.session.current

    def work(self, seconds):
        self.clock.wait(seconds)
        self.session.touch()

    def correct(self):
        for place, word in enumerate(self.current.sentence.words):
            if self.current.tags[place] != GOLD[word]:
                self.editor.move_to(place)
                self.editor.choose(GOLD[word])

    def finish(self, seconds=10):
        self.correct()
        self.work(seconds)
        self.editor.confirm()

    def log(self):
        export_timings(self.store, self.folder / "log.csv")
        return read_csv(self.folder / "log.csv")

    def exported(self, unconfirmed=Unconfirmed.KEEP):
        export(self.store, self.folder / "out.jsonl", unconfirmed)
        return read_jsonl(self.folder / "out.jsonl")


@pytest.fixture
def make_desk(tmp_path):
    desks = []
    yield lambda *args, **options: desks.append(Desk(tmp_path, *args, **options)) or desks[0]
    desks[0].store.close()


@pytest.fixture
def desk(make_desk):
    return make_desk()


class TestNoWaiting:
    def test_sentences_are_served_while_training_never_ends(self, desk):
        for _ in UNTAGGED:
            desk.finish()
        assert desk.session.is_complete
        assert desk.runner.n_submitted == 1

    def test_what_was_confirmed_meanwhile_goes_into_one_further_job(self, desk):
        for _ in range(3):
            desk.finish()
        desk.runner.finish_all()
        assert desk.runner.n_submitted == 2
        assert (desk.session.loop.model_version, desk.session.loop.busy) == (1, False)

    def test_a_new_model_leaves_the_open_sentence_alone(self, make_desk):
        desk = make_desk(strategy="default")
        desk.finish()
        before = desk.current.draft(), desk.current.tags
        desk.runner.finish_all()
        assert (desk.current.draft(), desk.current.tags) == before
        assert None in desk.current.tags
        desk.finish()
        assert None not in desk.current.tags
        assert desk.current.prediction.reason == "ranked"

    def test_a_ranking_for_another_strategy_is_discarded(self, make_desk):
        desk = make_desk([TAGGED[0], *UNTAGGED[1:]], "default", existing_tags="confirmed")
        desk.session.change_settings(replace(desk.session.settings, strategy="corpus-order"))
        desk.runner.finish_one()
        desk.finish()
        prediction = desk.current.prediction
        assert (prediction.strategy, prediction.reason) == ("corpus-order", "unranked")

    def test_work_goes_on_after_a_failure_and_training_is_tried_again(self, desk):
        desk.runner.fail_one(MemoryError())
        assert isinstance(desk.session.loop.failure, MemoryError)
        assert not desk.runner.waiting
        desk.finish()
        desk.runner.finish_all()
        assert desk.session.loop.failure is None
        assert desk.session.loop.model is not None

    def test_pretagging_compiles_nothing_that_the_worker_has_not(self, desk):
        desk.finish()
        desk.runner.finish_all()
        before = {kernel: list(jit.signatures) for kernel, jit in _compiler._dispatchers.items()}
        desk.finish()
        assert {k: list(jit.signatures) for k, jit in _compiler._dispatchers.items()} == before
        assert {len(signatures) for signatures in before.values()} == {1}

    def test_closing_abandons_the_job_in_flight(self, make_desk):
        desk = make_desk([TAGGED[0], "hm"], existing_tags="confirmed")
        desk.session.loop.close()
        with pytest.raises(CancelledError):
            desk.runner.finish_one()

    def test_sessions_that_share_a_loop_get_different_sentences(self, desk):
        second = Session(desk.store, desk.session.loop, desk.clock, "second")
        second.start()
        desk.finish()
        assert (second.current.sentence.name, desk.current.sentence.name) == ("s1", "s2")


class TestPretagging:
    def test_confirmed_words_are_looked_up_until_there_is_a_model(self, desk):
        assert desk.current.tags == (None,) * 5
        desk.finish()
        assert desk.current.tags == ("DET", None, None, None, "PUNCT")
        assert desk.current.neighbours == (UNTAGGED[0], UNTAGGED[2])

    def test_suggestions_are_shown_and_never_trained_on(self, make_desk):
        desk = make_desk(TAGGED)
        desk.runner.finish_all()
        assert desk.current.tags == ("DET", "NOUN", "VERB", "ADV", "PUNCT")
        assert desk.session.loop.model is None

    def test_a_setting_shows_the_models_tags_in_place_of_suggestions(self, make_desk):
        desk = make_desk([TAGGED[0], "the/X", "ferry/X"])
        desk.finish()
        desk.session.change_settings(replace(desk.session.settings, show_suggestions=False))
        desk.runner.finish_all()
        assert desk.current.tags == ("X",)
        desk.finish()
        assert desk.current.tags == ("NOUN",)

    def test_trusted_sentences_are_not_served_but_partly_tagged_ones_are(self, make_desk):
        desk = make_desk([TAGGED[0], "the/X tide"], existing_tags="confirmed")
        assert (desk.current.sentence.name, desk.current.tags) == ("s1", ("X", None))

    def test_a_tag_added_after_training_can_be_used_and_is_then_learnt(self, make_desk):
        desk = make_desk([TAGGED[0], "alas alas", "alas"], existing_tags="confirmed")
        desk.runner.finish_all()
        desk.session.add_tag("SIGH", "A sigh")
        desk.editor.choose("SIGH")
        desk.editor.choose("SIGH")
        desk.editor.skip()
        desk.editor.undo()  # Reopens it under the old model.
        assert desk.current.tags == ("SIGH", "SIGH")
        desk.runner.finish_all()
        desk.editor.confirm()
        assert desk.current.tags == ("SIGH",)

    def test_duplicates_come_last_prefilled_and_can_be_confirmed_together(self, make_desk):
        desk = make_desk(["the ferry", "the ferry", "a gull", "the ferry"])
        desk.editor.choose("X")
        desk.editor.choose("SYM")
        desk.editor.confirm()
        assert desk.current.sentence.name == "s2"
        desk.finish()
        assert (desk.current.tags, desk.current.prediction.reason) == (("X", "SYM"), "duplicate")
        desk.editor.confirm(with_duplicates=True)
        assert desk.session.is_complete
        assert desk.exported()[3]["tags"] == ["X", "SYM"]
        desk.editor.undo()
        assert [row["status"] for row in desk.exported()] == ["confirmed", "untagged"] * 2


class TestTyping:
    def type(self, desk, text):
        for character in text:
            desk.editor.type(character)

    def test_an_exact_match_comes_first(self, make_desk):
        desk = make_desk(tagset="penn")
        self.type(desk, "nnp")
        assert desk.editor.completions() == ["NNP", "NNPS"]
        desk.editor.erase()
        desk.editor.accept()
        assert (desk.current.tags[0], desk.current.cursor) == ("NN", 1)

    def test_case_decides_only_between_tags_that_differ_by_it(self, desk):
        desk.session.add_tag("x")
        for text in "xX":
            self.type(desk, text)
            desk.editor.accept()
        assert desk.current.tags[:2] == ("x", "X")

    def test_the_likeliest_completion_comes_first(self, desk):
        desk.finish()
        desk.editor.move_to_end()
        self.type(desk, "p")
        assert desk.editor.completions()[0] == "PUNCT"

    def test_a_typo_never_becomes_a_tag(self, desk):
        self.type(desk, "neg")
        desk.editor.accept()
        desk.editor.enter()
        assert (desk.current.tags[0], desk.current.cursor, desk.editor.typed) == (None, 0, "neg")

    def test_enter_while_typing_accepts_and_does_not_confirm(self, make_desk):
        desk = make_desk(TAGGED)
        self.type(desk, "v")
        desk.editor.enter()
        assert (desk.current.sentence.name, desk.current.tags[0]) == ("s0", "VERB")

    def test_enter_goes_to_the_first_untagged_word(self, desk):
        desk.editor.choose("DET")
        desk.editor.move_to_end()
        desk.editor.enter()
        assert (desk.current.sentence.name, desk.current.cursor) == ("s0", 1)

    def test_digits_pick_only_when_nothing_is_typed(self, desk):
        desk.session.add_tag("N1")
        desk.session.add_tag("1")
        desk.finish()
        desk.runner.finish_all()
        desk.finish()
        second = desk.current.alternatives[1][0]
        self.type(desk, "2n1")
        desk.editor.accept()
        desk.editor.begin_typing()
        self.type(desk, "1")
        desk.editor.accept()
        assert desk.current.tags[:3] == (second, "N1", "1")

    def test_tab_goes_round_the_doubtful_words(self, desk):
        desk.editor.move_to(2)
        desk.editor.choose("VERB")
        stops = []
        for step in (1, 1, 1, 1, -1):
            desk.editor.jump_to_doubtful(step)
            stops.append(desk.current.cursor)
        assert stops == [4, 0, 1, 3, 1]

    def test_space_settles_a_doubt_but_vouches_for_nothing_until_the_confirm(self, desk):
        desk.finish()
        assert [desk.current.is_doubtful(word) for word in (0, 1)] == [True, True]
        desk.editor.accept()
        desk.editor.accept()
        assert [desk.current.is_doubtful(word) for word in (0, 1)] == [False, True]
        assert not any(desk.current.sentence.tags)

    def test_moving_away_with_nothing_typed_sets_no_tag(self, desk):
        desk.editor.begin_typing()
        desk.editor.move_by(1)
        assert (desk.current.tags[0], desk.current.cursor, desk.editor.typed) == (None, 1, None)

    @pytest.mark.parametrize("name", ["", "_", "A B", "A\tB", "NOUN"])
    def test_a_bad_tag_is_not_added(self, desk, name):
        with pytest.raises(UserError, match="Cannot add"):
            desk.session.add_tag(name)


class TestTime:
    def times(self, desk):
        row = desk.log()[-1]
        return float(row["active_seconds"]), float(row["wall_seconds"]), row["interrupted"]

    def test_thinking_counts_up_to_the_limit(self, desk):
        desk.work(120)
        desk.finish(100)
        assert self.times(desk) == (220, 220, "0")

    def test_a_longer_stretch_is_left_out_and_teaches_nothing(self, desk):
        desk.work(4)
        desk.work(121)
        desk.finish(3)
        desk.runner.finish_all()
        assert self.times(desk) == (7, 128, "1")
        assert desk.session.cost_model == CostModel()

    def test_a_pause_stops_the_clock(self, desk):
        desk.clock.wait(4)
        desk.session.pause()
        desk.clock.wait(1000)
        desk.session.resume()
        desk.finish(3)
        assert self.times(desk) == (7, 1007, "0")

    def test_setting_the_calendar_back_changes_no_time(self, desk):
        desk.clock.calendar -= timedelta(hours=1)
        desk.finish(8)
        assert self.times(desk) == (8, 8, "0")

    def test_time_before_a_restart_is_kept_once(self, desk):
        desk.work(5)
        desk.session.save()
        desk.clock.wait(60)
        desk.restart()
        desk.finish(2)
        assert (len(desk.log()), self.times(desk)) == (1, (7, 67, "1"))

    def test_costs_are_learnt_for_each_annotator_and_survive_a_restart(self, desk):
        for _ in range(3):
            desk.finish(6)
        desk.runner.finish_all()
        learnt = desk.session.cost_model
        assert learnt.seconds(5, 4) == pytest.approx(6, rel=0.15)
        desk.restart()
        assert desk.session.cost_model == learnt
        desk.restart("second")
        assert desk.session.cost_model == CostModel()

    def test_the_log_holds_what_was_predicted_beforehand(self, make_desk):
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

    def test_a_name_stays_text_in_a_spreadsheet(self, desk):
        desk.restart("=1+1")
        desk.finish()
        assert desk.log()[0]["annotator"] == "'=1+1"


class TestSafety:
    def test_a_confirm_is_in_the_file_before_the_next_sentence(self, desk):
        desk.correct()
        desk.session.confirm()
        desk.restart()
        assert desk.exported()[0]["tags"] == ["DET", "NOUN", "VERB", "ADV", "PUNCT"]
        assert desk.current.sentence.name == "s1"

    def test_a_half_corrected_sentence_comes_back_as_it_was(self, make_desk):
        desk = make_desk(strategy="default")
        desk.finish()
        desk.runner.finish_all()
        desk.finish()
        desk.editor.choose("X")
        desk.session.save()
        before = desk.current
        desk.restart()
        for field in ("sentence", "proposal", "prediction", "shown_tags", "cursor", "tags"):
            assert getattr(desk.current, field) == getattr(before, field)

    def test_a_confirm_that_cannot_be_written_keeps_the_sentence(self, desk):
        desk.correct()
        desk.store.database.execute("PRAGMA busy_timeout = 0")
        with closing(sqlite3.connect(desk.path)) as other:
            other.execute("BEGIN EXCLUSIVE")
            with pytest.raises(UserError, match="another program is using it"):
                desk.editor.confirm()
        assert (desk.current.sentence.name, desk.session.loop.queue.n_finished) == ("s0", 0)
        desk.editor.confirm()
        assert [row["corrections"] for row in desk.log()] == ["5"]

    def test_work_goes_on_in_a_copy_that_a_sync_tool_swapped_in(self, desk):
        desk.finish()
        shutil.copy(desk.path, desk.folder / "copy").replace(desk.path)
        desk.finish()
        desk.restart()
        assert desk.store.counts().confirmed == 2

    def test_nothing_is_written_to_an_older_version_that_was_swapped_in(self, desk):
        older = shutil.copy(desk.path, desk.folder / "copy")
        desk.finish()
        older.replace(desk.path)
        with pytest.raises(UserError, match="replaced by a different version"):
            desk.finish()
        assert desk.current.sentence.name == "s1"

    def test_a_full_disk_is_named(self, desk):
        desk.store.database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(UserError, match="the disk is full"):
            desk.session.add_tag("LONG", "long " * 9000)
        assert "LONG" not in desk.session.loop.tagset

    def test_the_log_cannot_be_rewritten(self, desk):
        desk.finish()
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            desk.store.database.execute("UPDATE visit SET active_seconds = 0")

    @pytest.mark.parametrize("unconfirmed", Unconfirmed)
    def test_every_export_holds_the_tags_set_in_a_skipped_sentence(self, desk, unconfirmed):
        desk.finish()
        desk.editor.choose("X")
        desk.editor.skip()
        assert desk.exported(unconfirmed)[1]["tags"][0] == "X"


class TestUndo:
    def test_it_reaches_back_across_sentences_and_restarts(self, make_desk):
        desk = make_desk(TAGGED)
        desk.editor.move_to(2)
        desk.editor.choose("X")
        desk.editor.confirm()
        desk.restart()
        desk.editor.undo()
        assert (desk.current.sentence.name, desk.current.tags[2]) == ("s0", "X")
        assert desk.session.loop.queue.n_finished == 0
        desk.restart()
        desk.editor.undo()
        assert (desk.current.cursor, desk.current.tags[2]) == (2, "VERB")
        desk.editor.undo()
        assert desk.editor.message == "Nothing to undo."

    def test_an_undone_sentence_is_forgotten_by_both_models(self, make_desk):
        desk = make_desk(TAGGED)
        desk.finish(1)
        desk.runner.finish_all()
        desk.editor.undo()
        desk.runner.finish_all()
        assert (desk.session.loop.model, desk.session.cost_model) == (None, CostModel())

    def test_every_second_is_logged_once(self, desk):
        desk.finish(10)
        desk.work(2)
        desk.editor.undo()
        desk.finish(3)
        rows = [
            (r["sentence_id"], r["action"], r["active_seconds"], r["undone"]) for r in desk.log()
        ]
        assert rows == [
            ("s0", "confirm", "10.0", "1"),
            ("s1", "undo", "2.0", "0"),
            ("s0", "confirm", "3.0", "0"),
        ]

    def test_a_new_edit_ends_redo(self, desk):
        desk.editor.choose("X")
        desk.editor.undo()
        desk.editor.choose("DET")
        desk.editor.redo()
        assert (desk.editor.message, desk.current.tags[0]) == ("Nothing to redo.", "DET")

    def test_it_leaves_alone_what_somebody_else_has_confirmed_since(self, desk):
        desk.editor.choose("DET")
        desk.session.save()
        desk.restart("second")
        desk.finish()
        desk.restart("first")
        desk.editor.undo()
        assert desk.exported()[0]["tags"] == ["DET", "NOUN", "VERB", "ADV", "PUNCT"]
        assert desk.current.sentence.name == "s1"


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from(["X", "SYM", "confirm", "all", "skip", "undo", "redo", "restart"]),
        max_size=20,
    )
)
def test_any_run_of_actions_can_be_undone_and_redone(tmp_path_factory, actions):
    desk = Desk(tmp_path_factory.mktemp("run"), [TAGGED[0], TAGGED[1], TAGGED[0], "hm", TAGGED[2]])
    original = desk.exported()
    for action in actions:
        desk.work(1)
        if action == "restart":
            desk.session.save()
            desk.restart()
        elif action in ("undo", "redo") or (desk.current and action in ("confirm", "skip")):
            getattr(desk.editor, action)()
        elif desk.current and action == "all":
            desk.editor.confirm(with_duplicates=True)
        elif desk.current:
            desk.editor.choose(action)
        assert desk.session.loop.queue.n_finished == desk.store.counts().confirmed
        assert (desk.current is None) == desk.session.is_complete
    desk.session.save()
    final, n_steps = desk.exported(), 0
    while desk.session.undo():
        n_steps += 1
    assert desk.exported() == original
    for _ in range(n_steps):
        desk.editor.redo()
    assert desk.exported() == final
    assert sum(float(row["active_seconds"]) for row in desk.log()) <= len(actions)
    desk.store.close()
