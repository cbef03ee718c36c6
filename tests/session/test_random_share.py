import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chisquare

from annotator_app.analytics.survey import Depth, survey
from annotator_app.corpus.tags.tagset import Tag
from annotator_app.project.log.reader import cost_visits, read_work
from selection import Pool, Queue, Strategy
from tagger import Text
from tests.support.samples import invented_language, read_csv, untagged

LANGUAGE = invented_language(60)
TRUTH = {untagged(s): [pair.split("/")[1] for pair in s.split()] for s in LANGUAGE}


def finish(desk, seconds=10):
    for place, tag in enumerate(TRUTH[" ".join(desk.current.sentence.words)]):
        if desk.current.tags[place] != tag:
            desk.editor.move_to(place)
            desk.editor.choose(tag)
    desk.work(seconds)
    desk.editor.confirm()


@pytest.fixture
def trained(make_desk):
    """With three sentences confirmed, and a model."""

    def trained(sentences=tuple(TRUTH), strategy="default", **settings):
        desk = make_desk(sentences, strategy, **settings)
        finish(desk)
        finish(desk)
        desk.runner.finish_all()
        finish(desk)
        return desk

    return trained


def reasons(desk, n):
    seen = []
    for _ in range(n):
        seen.append(desk.current.prediction.reason)
        finish(desk)
    return seen


def test_a_draw_is_uniform_over_all_that_remains():
    sentences = [["a"], ["b", "b"], ["c"] * 30, ["a"], ["d"], ["e"], ["f"], ["g"], ["b", "b"]]
    pool, drawn = Pool(Text.from_sentences(sentences)), Counter()
    for seed in range(1200):
        queue = Queue(pool, Strategy(), seed)
        queue.skip(4)
        queue.finish(0)
        queue.exclude(5)
        queue.claim(6)
        drawn[queue.draw(1).sentence] += 1
    assert set(drawn) == {1, 2, 3, 4, 7, 8}
    assert chisquare(list(drawn.values())).pvalue > 0.01


def test_one_in_ten_is_drawn_and_teaches_the_cost_model(trained):
    desk = trained()
    assert np.flatnonzero(np.array(reasons(desk, 20)) == "random").tolist() == [6, 16]
    assert [row["reason"] for row in desk.log()].count("random") == 2
    assert len(cost_visits(desk.store, "first", 100)) == 23


@pytest.mark.parametrize(
    "settings",
    [{"strategy": "corpus-order"}, {"study": ("random", "default")}, {"random_share": 0}],
)
def test_none_is_drawn_in_corpus_order_or_a_study(trained, settings):
    assert "random" not in reasons(trained(**{"random_share": 1, **settings}), 4)


def test_neither_an_undo_nor_a_restart_gets_another_draw(trained):
    desk = trained(random_share=0.25)
    drawn = desk.current.sentence.id, desk.current.prediction
    assert drawn[1].reason == "random"
    desk.editor.undo()
    desk.editor.confirm()
    assert (desk.current.sentence.id, desk.current.prediction) == drawn
    desk.session.save()
    desk.restart()
    assert (desk.current.sentence.id, desk.current.prediction) == drawn


def test_a_skipped_draw_is_made_up_for_and_counts_once_it_is_confirmed(trained):
    desk = trained(random_share=0.25)
    skipped, model_tags = desk.current.sentence, desk.current.prediction.model_tags
    desk.editor.skip()
    assert desk.current.prediction.reason == "random"
    assert desk.current.sentence.id != skipped.id
    sample = survey(desk.store, depth=Depth.LOG).sample
    assert (len(sample), sample.n_unfinished) == (0, 1)
    desk.session.review(skipped.id)
    finish(desk)
    sample = survey(desk.store, depth=Depth.LOG).sample
    wrong = sum(map(str.__ne__, model_tags, TRUTH[" ".join(skipped.words)]))
    assert sample.errors.tolist() == [wrong]


def test_the_models_own_tags_are_logged_behind_imported_ones(trained):
    desk = trained([" ".join(f"{word}/X" for word in s.split()) for s in TRUTH])
    assert set(desk.current.tags) == {"X"}
    finish(desk)
    visit = read_work(desk.store)[-1]
    assert set(visit.model_tags) <= {"DET", "ADJ", "NOUN", "VERB", "ADV"}
    assert 0 < visit.model_expected_errors < visit.length == len(visit.model_tags)


def test_a_blind_sentence_stays_blind(trained):
    desk = trained(random_share=0.25, blind_share=1, redecode=True)
    blind = desk.current.sentence.id
    assert all(desk.current.prediction.model_tags)
    desk.editor.choose("DET")
    desk.editor.retag()
    assert "without suggestions" in desk.editor.message
    desk.session.review(desk.loop.sentence_ids[blind % 7])
    desk.editor.skip()
    desk.session.save()
    desk.restart()
    assert desk.current.sentence.id == blind
    assert desk.current.tags == ("DET",) + (None,) * (len(desk.current) - 1)
    desk.runner.finish_all()
    finish(desk)
    assert all(desk.current.tags)


def test_renaming_a_tag_makes_no_errors(trained):
    desk = trained(random_share=1)
    reasons(desk, 4)
    before = survey(desk.store, depth=Depth.LOG)
    for old, new in (("NOUN", "N"), ("VERB", "NOUN")):
        desk.session.tagset_edits.edit_tag(old, Tag(new))
    assert desk.current.prediction.model_tags == desk.current.layers
    after = survey(desk.store, depth=Depth.LOG)
    assert after.sample.errors.tolist() == before.sample.errors.tolist()
    assert "VERB" not in {tag for pair in after.everyone.effort.pairs for tag in pair}


def test_a_draft_from_before_the_random_share_opens(trained):
    desk = trained()
    desk.session.save()
    state, sentence = json.loads(desk.state.journal.draft().as_json()), desk.current
    del state["prediction"]["model_tags"], state["prediction"]["layer_expected_errors"]
    desk.store.database.execute("UPDATE draft SET json = ?", (json.dumps(state),))
    desk.restart()
    bare = replace(sentence.prediction, model_tags=None, layer_expected_errors=None)
    assert (desk.current.tags, desk.current.prediction) == (sentence.tags, bare)


def test_simulations_have_a_share_only_on_request(cli, corpus, tmp_path):
    def served(*options):
        out = tmp_path / "out"
        cli("simulate", *corpus, "--out", out, "--seeds=1", "--hours=0.3", "--jobs=1", *options)
        rows = read_csv(out / "served.csv")
        by_order = ([r for r in rows if r["strategy"] == name] for name in ("random", "default"))
        return *by_order, json.loads((out / "experiment.json").read_text()).get("random_share")

    plain, shared = served(), served("--random-share=0.5")
    assert (plain[0], plain[2], shared[2]) == (shared[0], None, 0.5)
    assert plain[1] != shared[1]
    assert "from 0 to 1" in cli("simulate", *corpus, "--out=x", "--random-share=10", fails=True)
