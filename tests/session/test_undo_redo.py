from hypothesis import given, settings
from hypothesis import strategies as st

from annotator_app.project.records import Action
from selection import CostModel
from tests.support.desk import Desk
from tests.support.samples import TAGGED


def test_it_reaches_back_across_sentences_and_restarts(make_desk):
    desk = make_desk(TAGGED)
    desk.editor.move_to(2)
    desk.editor.choose("X")
    desk.editor.confirm()
    desk.restart()
    desk.editor.undo()
    assert (desk.current.sentence.name, desk.current.tags[2]) == ("s0", "X")
    assert desk.loop.queue.n_finished == 0
    desk.restart()
    desk.editor.undo()
    assert (desk.current.cursor, desk.current.tags[2]) == (2, "VERB")
    desk.editor.undo()
    assert desk.editor.message == "Nothing to undo."


def test_an_undone_sentence_is_forgotten_by_both_models(make_desk):
    desk = make_desk(TAGGED)
    desk.finish(1)
    desk.runner.finish_all()
    desk.editor.undo()
    desk.runner.finish_all()
    assert (desk.loop.model, desk.session.status.cost_model) == (None, CostModel())


def test_every_second_is_logged_once(desk):
    desk.finish(10)
    desk.work(2)
    desk.editor.undo()
    desk.finish(3)
    rows = [(r["sentence_id"], r["action"], r["active_seconds"], r["undone"]) for r in desk.log()]
    assert rows == [
        ("s0", "confirm", "10.0", "1"),
        ("s1", "undo", "2.0", "0"),
        ("s0", "confirm", "3.0", "0"),
    ]


def test_a_new_edit_ends_redo(desk):
    desk.editor.choose("X")
    desk.editor.undo()
    desk.editor.choose("DET")
    desk.editor.redo()
    assert (desk.editor.message, desk.current.tags[0]) == ("Nothing to redo.", "DET")


def test_it_leaves_alone_what_somebody_else_has_confirmed_since(desk):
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
        assert desk.loop.queue.n_finished == desk.store.counts().confirmed
        assert (desk.current is None) == desk.session.status.is_complete
    desk.session.save()
    final, n_steps = desk.exported(), 0
    while desk.session.history.replay(Action.UNDO):
        n_steps += 1
    assert desk.exported() == original
    for _ in range(n_steps):
        desk.editor.redo()
    assert desk.exported() == final
    assert sum(float(row["active_seconds"]) for row in desk.log()) <= len(actions)
    desk.store.close()
