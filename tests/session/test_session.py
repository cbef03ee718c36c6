from dataclasses import replace

import pytest

from annotator_app.corpus.tags.tagset import Tag
from annotator_app.errors import CancelledError
from annotator_app.session.session import Session
from annotator_app.session.state import SessionState
from tagger import _compiler
from tests.support.samples import TAGGED, UNTAGGED


def test_sentences_are_served_while_training_never_ends(desk):
    for _ in UNTAGGED:
        desk.finish()
    assert desk.session.status.is_complete
    assert desk.runner.n_submitted == 1


def test_what_was_confirmed_meanwhile_goes_into_one_further_job(desk):
    for _ in range(3):
        desk.finish()
    desk.runner.finish_all()
    assert desk.runner.n_submitted == 2
    assert (desk.loop.model_version, desk.session.training.status().is_training) == (1, False)


def test_a_new_model_leaves_the_open_sentence_alone(make_desk):
    desk = make_desk(strategy="default")
    desk.finish()
    before = desk.current.draft(), desk.current.tags
    desk.runner.finish_all()
    assert (desk.current.draft(), desk.current.tags) == before
    assert None in desk.current.tags
    desk.finish()
    assert None not in desk.current.tags
    assert desk.current.prediction.reason == "ranked"


def test_a_ranking_for_another_strategy_is_discarded(make_desk):
    desk = make_desk([TAGGED[0], *UNTAGGED[1:]], "default", existing_tags="confirmed")
    desk.session.change_settings(replace(desk.session.settings, strategy="corpus-order"))
    desk.runner.finish_one()
    desk.finish()
    prediction = desk.current.prediction
    assert (prediction.strategy, prediction.reason) == ("corpus-order", "unranked")


def test_work_goes_on_after_a_failure_and_training_is_tried_again(desk):
    desk.runner.fail_one(MemoryError())
    assert isinstance(desk.loop.failure, MemoryError)
    assert not desk.runner.waiting
    desk.finish()
    desk.runner.finish_all()
    assert desk.loop.failure is None
    assert desk.loop.model is not None


def test_pretagging_compiles_nothing_that_the_worker_has_not(desk):
    desk.finish()
    desk.runner.finish_all()
    before = {kernel: list(jit.signatures) for kernel, jit in _compiler._dispatchers.items()}
    desk.finish()
    assert {k: list(jit.signatures) for k, jit in _compiler._dispatchers.items()} == before
    assert {len(signatures) for signatures in before.values()} == {1}


def test_closing_abandons_the_job_in_flight(make_desk):
    desk = make_desk([TAGGED[0], "hm"], existing_tags="confirmed")
    desk.loop.close()
    with pytest.raises(CancelledError):
        desk.runner.finish_one()


def test_sessions_that_share_a_loop_get_different_sentences(desk):
    second = Session(SessionState(desk.store, desk.loop, desk.clock, "second"))
    second.start()
    desk.finish()
    assert (second.current.sentence.name, desk.current.sentence.name) == ("s1", "s2")


def test_confirmed_words_are_looked_up_until_there_is_a_model(desk):
    assert desk.current.tags == (None,) * 5
    desk.finish()
    assert desk.current.tags == ("DET", None, None, None, "PUNCT")
    assert desk.current.neighbours == (UNTAGGED[0], UNTAGGED[2])


def test_suggestions_are_shown_and_never_trained_on(make_desk):
    desk = make_desk(TAGGED)
    desk.runner.finish_all()
    assert desk.current.tags == ("DET", "NOUN", "VERB", "ADV", "PUNCT")
    assert desk.loop.model is None


def test_a_setting_shows_the_models_tags_in_place_of_suggestions(make_desk):
    desk = make_desk([TAGGED[0], "the/X", "ferry/X"])
    desk.finish()
    desk.session.change_settings(replace(desk.session.settings, show_suggestions=False))
    desk.runner.finish_all()
    assert desk.current.tags == ("X",)
    desk.finish()
    assert desk.current.tags == ("NOUN",)


def test_trusted_sentences_are_not_served_but_partly_tagged_ones_are(make_desk):
    desk = make_desk([TAGGED[0], "the/X tide"], existing_tags="confirmed")
    assert (desk.current.sentence.name, desk.current.tags) == ("s1", ("X", None))


def test_a_tag_added_after_training_can_be_used_and_is_then_learnt(make_desk):
    desk = make_desk([TAGGED[0], "alas alas", "alas"], existing_tags="confirmed")
    desk.runner.finish_all()
    desk.session.tagset_edits.add_tag(Tag("SIGH", "A sigh"))
    desk.editor.choose("SIGH")
    desk.editor.choose("SIGH")
    desk.editor.skip()
    desk.editor.undo()  # Reopens it under the old model.
    assert desk.current.tags == ("SIGH", "SIGH")
    desk.runner.finish_all()
    desk.editor.confirm()
    assert desk.current.tags == ("SIGH",)


def test_duplicates_come_last_prefilled_and_can_be_confirmed_together(make_desk):
    desk = make_desk(["the ferry", "the ferry", "a gull", "the ferry"])
    desk.editor.choose("X")
    desk.editor.choose("SYM")
    desk.editor.confirm()
    assert desk.current.sentence.name == "s2"
    desk.finish()
    assert (desk.current.tags, desk.current.prediction.reason) == (("X", "SYM"), "duplicate")
    desk.editor.confirm(with_duplicates=True)
    assert desk.session.status.is_complete
    assert desk.exported()[3]["tags"] == ["X", "SYM"]
    desk.editor.undo()
    assert [row["status"] for row in desk.exported()] == ["confirmed", "untagged"] * 2
