"""At the desk with several layers."""

import io

import pytest

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.lexicon import read_layered_lexicon
from annotator_app.errors import UserError
from annotator_app.project.records import Status
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.search.concordance import Match, Query, search
from annotator_app.session.search.slips import find_slips
from selection import pretag_layers
from tagger import LayeredModel, _compiler
from tests.support.latin import ANALYSES, FOUR, SENTENCES, annotate, right

UPOS, XPOS, FEATS, LEMMA, GLOSS = Layer


@pytest.fixture
def suggested(make_desk, latin):
    """On "puella rosam amat .", which was imported with all its values."""
    return make_desk(latin(), layers=FOUR)


@pytest.fixture
def trained(make_desk, latin):
    """With a model of the sample, and these further sentences to do."""

    def trained(*further, layers=FOUR):
        source = latin([*SENTENCES * 3, *further], tuple(Layer), n_annotated=3 * len(SENTENCES))
        desk = make_desk(source, layers=layers, existing_tags="confirmed")
        desk.runner.finish_all()
        desk.session.fill_in()
        return desk

    return trained


def keys(desk, text):
    for key in text:
        {" ": desk.editor.space, "\r": desk.editor.enter}.get(
            key, lambda k=key: desk.editor.type(k)
        )()


def test_imported_values_are_shown_and_confirmed_in_every_layer(suggested):
    assert suggested.current.layers == {n: tuple(row) for n, row in right(SENTENCES[0]).items()}
    suggested.editor.confirm()
    first, second, *_ = suggested.exported()
    assert (first["layers"], first["status"]) == (right(SENTENCES[0]), "confirmed")
    assert (first["tags"], second["status"]) == (first["layers"]["upos"], "imported")


@pytest.mark.parametrize(
    ("typed", "feats"),
    [
        ("acc pl\r", "Case=Acc|Gender=Fem|Number=Plur"),
        ("PL  ", "Case=Nom|Gender=Fem|Number=Plur"),
        ("-gender\r", "Case=Nom|Number=Sing"),
        ("Animacy=Hum\r", "Animacy=Hum|Case=Nom|Gender=Fem|Number=Sing"),
        ("_\r", "_"),
    ],
)
def test_features_are_typed_by_value_and_the_rest_stay(suggested, typed, feats):
    suggested.editor.move_to(0, FEATS)
    keys(suggested, typed)
    assert (suggested.current.tag_at(0, FEATS), suggested.editor.typed) == (feats, None)


def test_a_value_that_means_nothing_is_neither_set_nor_passed_over(suggested):
    suggested.editor.move_to(0, FEATS)
    keys(suggested, "qqq\r")
    assert (suggested.current.slot, suggested.editor.typed) == ((0, FEATS), "qqq")
    assert suggested.current.sentence.layers[FEATS][0] is None


def test_no_features_can_be_confirmed_but_unannotated_ones_cannot(make_desk, latin):
    desk = make_desk(latin(["non"], [UPOS]), layers=[UPOS, FEATS])
    desk.editor.confirm()
    assert (desk.current.slot, "needs its features" in desk.editor.message) == ((0, FEATS), True)
    assert desk.exported()[0]["layers"]["feats"] == [None]
    keys(desk, "_\r\r")
    assert desk.exported()[0]["layers"]["feats"] == ["_"]
    assert desk.session.status.is_complete


@pytest.mark.parametrize("gloss", ["little girl", "נַעֲרָה", "女孩", "=1+1", "<b>", "3SG"])
def test_a_gloss_is_free_text(make_desk, latin, gloss):
    desk = make_desk(latin(), layers=[UPOS, GLOSS])
    desk.editor.move_to(0, GLOSS)
    desk.editor.begin_typing()
    keys(desk, f"{gloss}\r")
    desk.session.save()
    desk.restart()
    assert desk.current.tag_at(0, GLOSS) == gloss
    assert f"\tGloss={gloss}\n" in desk.conllu().decode()


def test_a_lemma_is_completed_or_edited_in_place(suggested):
    suggested.editor.move_to(0, LEMMA)
    keys(suggested, "nau")
    assert suggested.editor.completions() == ["nau", "nauta"]
    suggested.editor.cancel()
    suggested.editor.erase()
    keys(suggested, "us\r")
    assert suggested.current.tag_at(0, LEMMA) == "puellus"


def test_a_gloss_that_no_file_could_hold_is_refused_and_stays_typed(make_desk, latin):
    desk = make_desk(latin(), layers=[GLOSS])
    with pytest.raises(UserError, match=r"cannot hold \|"):
        keys(desk, "a|b\r")
    assert (desk.editor.typed, desk.current.tag_at(0, GLOSS)) == ("a|b", None)


def test_a_positional_tag_is_typed_without_hyphens_even_if_it_is_new(suggested):
    suggested.editor.move_to(0, XPOS)
    keys(suggested, "npfg ")
    assert suggested.current.tag_at(0, XPOS) == "n-p---fg-"
    assert "n-p---fg-" in suggested.session.tagsets[XPOS]


def test_one_digit_mends_a_word_and_one_undo_takes_it_back(trained):
    desk = trained("rosam puella portat .")
    before, (number, other) = desk.current.analysis(0), (2, desk.current.alternatives[1][0])
    assert before == tuple(ANALYSES["rosam"][layer] for layer in FOUR) != other
    keys(desk, str(number))
    assert (desk.current.analysis(0), desk.current.cursor) == (other, 1)
    desk.editor.undo()
    assert desk.current.analysis(0) == before
    assert not any(map(any, desk.current.sentence.layers.values()))


def test_an_analysis_that_the_form_was_once_given_is_on_offer(trained):
    desk = trained("rosam amat .", "puella rosam laudat .")
    odd = {UPOS: "ADV", XPOS: "d--------", FEATS: "_", LEMMA: "rosatim"}
    annotate(desk, rosam=odd)
    desk.editor.move_to(1)
    assert tuple(odd.values()) in [analysis for analysis, _ in desk.current.alternatives]


def test_the_untouched_layers_follow_a_new_tag_and_are_no_corrections(trained):
    desk = trained("rosa puellam amat .")
    others = [desk.current.analysis(word) for word in range(1, 4)]
    desk.editor.move_to(0, LEMMA)
    keys(desk, "mine\r")
    desk.editor.move_to(0, UPOS)
    desk.editor.choose("VERB")
    _, xpos, feats, lemma = desk.current.analysis(0)
    assert (xpos[0], "Person=3" in feats, lemma) == ("v", True, "mine")
    assert [desk.current.analysis(word) for word in range(1, 4)] == others
    desk.editor.confirm()
    (row,) = desk.log()
    assert [row[f"corrections_{layer}"] for layer in FOUR] == ["1", "0", "0", "1"]
    assert row["corrections"] == "2"


def test_tab_goes_to_the_next_doubtful_value_in_any_layer(make_desk, latin):
    desk = make_desk(latin(layers=[UPOS, LEMMA]), layers=[UPOS, FEATS, LEMMA])
    visited = []
    for _ in range(3):
        desk.editor.jump_to_doubtful(1)
        visited.append(desk.current.slot)
    assert visited == [(0, FEATS), (1, FEATS), (2, FEATS)]
    desk.editor.jump_to_doubtful(-1)
    assert desk.current.slot == (1, FEATS)


def test_a_gloss_comes_from_how_the_form_was_glossed(trained):
    desk = trained("nautam rosas portat .", layers=[UPOS, GLOSS])
    assert desk.current.layers[GLOSS] == ("sailor", "roses", "carries", ".")


def test_a_lexicon_gives_lemmas_and_features_before_any_model(make_desk, latin, tmp_path):
    desk = make_desk(latin(layers=[]), layers=[UPOS, FEATS, LEMMA])
    (path := tmp_path / "lexicon.csv").write_text(
        "form,lemma,upos,feats\nnauta,nauta,NOUN,Case=Nom\n"
    )
    session = desk.session
    session.tagset_edits.use_lexicon(read_layered_lexicon(path, session.layers, session.tagsets))
    desk.editor.skip()
    assert desk.current.analysis(0) == ("NOUN", "Case=Nom", "nauta")


def test_the_open_sentence_and_its_cursor_outlast_a_crash(trained):
    desk = trained("rosa puellam amat .")
    desk.editor.move_to(1, LEMMA)
    keys(desk, "new\r")
    desk.editor.move_to(2, FEATS)
    desk.editor.accept()
    before = desk.current
    desk.session.save()
    desk.restart()
    now = desk.current
    assert (now.layers, now.slot, now.accepted) == (before.layers, (3, FEATS), before.accepted)


def test_the_concordance_searches_and_edits_any_layer(trained):
    desk = trained("rosa amat .")
    session = desk.session

    def found(layer, tag, match=Match.ANY_CASE):
        text = session.corpus.tagged_text(layer)
        hits = search(text, Query(tag=tag, match=match))
        return text.places(hits), {text.line(word, 0).word for word in hits.tolist()}

    assert found(LEMMA, "Puella")[1] == {"puella", "puellam", "puellae"}
    assert found(LEMMA, "por.*", Match.PATTERN)[1] == {"portat", "portant"}
    places, forms = found(FEATS, "acc Gender=Fem")
    assert forms == {"rosam", "aquam", "rosas", "puellam"}
    session.edits.amend_features(places, "abl")
    assert found(FEATS, "abl plur")[1] == {"rosas"}
    session.edits.retag_words({Place(1, 0): "virgo"}, LEMMA)
    assert desk.exported()[0]["layers"]["lemma"][0] == "virgo"
    desk.editor.undo()
    desk.editor.undo()
    assert desk.exported()[0]["layers"] == right(SENTENCES[0])


def test_a_slip_is_found_in_its_own_layer(trained):
    desk = trained("rosa amat .")
    desk.session.edits.retag_words({Place(2, 2): "amo"}, LEMMA)
    slips = {layer: find_slips(desk.session.corpus.tagged_text(layer)) for layer in (UPOS, LEMMA)}
    assert ("amo", "porto") in [(slip.tag, slip.likelier) for slip in slips[LEMMA]]
    assert 6 not in [slip.word for slip in slips[UPOS]]


def test_a_repair_keeps_every_layer_of_the_other_words(suggested):
    suggested.editor.confirm()
    suggested.session.review(1, 1)
    suggested.session.repairs.split_word(4)
    sentence = suggested.current.sentence
    assert (sentence.words[1:3], sentence.status) == (("rosa", "m"), Status.PENDING)
    assert sentence.layers[LEMMA] == ("puella", "rosa", None, "amo", ".")
    suggested.editor.undo()
    assert suggested.exported()[0]["layers"] == right(SENTENCES[0])


def test_each_layer_has_its_own_cost_of_a_correction(make_desk, latin):
    forms = list(ANALYSES)
    pool = [" ".join([a, b, c]) for a in forms[:4] for b in forms[4:9] for c in forms[9:13]]
    desk = make_desk(latin(pool), layers=[UPOS, LEMMA], random_share=0)
    for n in range(len(pool) - 1):
        n_tags, n_lemmas = n % 3, n // 3 % 4
        for word in range(3):
            desk.editor.move_to(word)
            desk.session.set_tags({UPOS: "X"} if word < n_tags else {})
            desk.session.set_tags({LEMMA: "x"} if word < n_lemmas else {})
        desk.work(20 + 2 * n_tags + 12 * n_lemmas)
        desk.editor.confirm()
    desk.runner.finish_all()
    assert desk.session.status.cost_model.gammas == pytest.approx((2, 12), abs=1)


def test_no_key_waits_for_the_compiler_even_with_a_model_from_a_file(make_desk, latin):
    desk = make_desk(latin(layers=[UPOS]), layers=tuple(Layer))
    annotate(desk)
    desk.runner.finish_all()
    before = {kernel: list(jit.signatures) for kernel, jit in _compiler._dispatchers.items()}
    annotate(desk)
    desk.loop.model.save(stream := io.BytesIO())
    stream.seek(0)
    pretag_layers(desk.loop.snapshot(), 2, LayeredModel.load(stream))
    assert {k: list(jit.signatures) for k, jit in _compiler._dispatchers.items()} == before
    assert {len(signatures) for signatures in before.values()} == {1}


@pytest.mark.parametrize("gloss", ["1SG", "3PL"])
def test_a_digit_that_would_pick_no_other_gloss_begins_one(make_desk, latin, gloss):
    desk = make_desk(latin(SENTENCES * 2, [GLOSS], 6), layers=[GLOSS], existing_tags="confirmed")
    before = desk.current.tags
    keys(desk, f"{gloss}\r")
    assert desk.current.tags == (gloss, *before[1:])


def test_from_scratch_the_next_word_is_begun_in_its_first_row(make_desk, latin):
    desk = make_desk(latin(layers=[]), layers=[UPOS, LEMMA])
    keys(desk, "noun puella\r")
    assert desk.current.slot == (1, UPOS)
