import pytest

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.tagset import Tag
from annotator_app.errors import UserError
from tests.support.samples import TAGGED


def type_in(desk, text):
    for character in text:
        desk.editor.type(character)


def test_an_exact_match_comes_first(make_desk):
    desk = make_desk(tagset="penn")
    type_in(desk, "nnp")
    assert desk.editor.completions() == ["NNP", "NNPS"]
    desk.editor.erase()
    desk.editor.accept()
    assert (desk.current.tags[0], desk.current.cursor) == ("NN", 1)


def test_case_decides_only_between_tags_that_differ_by_it(desk):
    desk.session.tagset_edits.add_tag(Tag("x"))
    for text in "xX":
        type_in(desk, text)
        desk.editor.accept()
    assert desk.current.tags[:2] == ("x", "X")


def test_the_likeliest_completion_comes_first(desk):
    desk.finish()
    desk.editor.move_to_end()
    type_in(desk, "p")
    assert desk.editor.completions()[0] == "PUNCT"


def test_completions_follow_a_change_of_the_tagset(desk):
    type_in(desk, "nou")
    assert desk.editor.completions()[0] == "NOUN"
    desk.session.tagset_edits.add_tag(Tag("NOU"))
    assert desk.editor.completions()[:2] == ["NOU", "NOUN"]


def test_a_typo_never_becomes_a_tag(desk):
    type_in(desk, "neg")
    desk.editor.accept()
    desk.editor.enter()
    assert (desk.current.tags[0], desk.current.cursor, desk.editor.typed) == (None, 0, "neg")


def test_enter_while_typing_accepts_and_does_not_confirm(make_desk):
    desk = make_desk(TAGGED)
    type_in(desk, "v")
    desk.editor.enter()
    assert (desk.current.sentence.name, desk.current.tags[0]) == ("s0", "VERB")


def test_enter_goes_to_the_first_untagged_word(desk):
    desk.editor.choose("DET")
    desk.editor.move_to_end()
    desk.editor.enter()
    assert (desk.current.sentence.name, desk.current.cursor) == ("s0", 1)


def test_digits_pick_only_when_nothing_is_typed(desk):
    desk.session.tagset_edits.add_tag(Tag("N1"))
    desk.session.tagset_edits.add_tag(Tag("1"))
    desk.finish()
    desk.runner.finish_all()
    desk.finish()
    second = desk.current.alternatives[1][0]
    type_in(desk, "2n1")
    desk.editor.accept()
    desk.editor.begin_typing()
    type_in(desk, "1")
    desk.editor.accept()
    assert desk.current.tags[:3] == (*second, "N1", "1")


def test_tab_goes_round_the_doubtful_words(desk):
    desk.editor.move_to(2)
    desk.editor.choose("VERB")
    stops = []
    for step in (1, 1, 1, 1, -1):
        desk.editor.jump_to_doubtful(step)
        stops.append(desk.current.cursor)
    assert stops == [4, 0, 1, 3, 1]


def test_space_settles_a_doubt_but_vouches_for_nothing_until_the_confirm(desk):
    desk.finish()
    assert [desk.current.is_doubtful(word, Layer.UPOS) for word in (0, 1)] == [True, True]
    desk.editor.accept()
    desk.editor.accept()
    assert [desk.current.is_doubtful(word, Layer.UPOS) for word in (0, 1)] == [False, True]
    assert not any(desk.current.sentence.tags)


def test_moving_away_with_nothing_typed_sets_no_tag(desk):
    desk.editor.begin_typing()
    desk.editor.move_by(1)
    assert (desk.current.tags[0], desk.current.cursor, desk.editor.typed) == (None, 1, None)


@pytest.mark.parametrize("name", ["", "_", "A B", "A\tB", "NOUN"])
def test_a_bad_tag_is_not_added(desk, name):
    with pytest.raises(UserError, match="Cannot add"):
        desk.session.tagset_edits.add_tag(Tag(name))
