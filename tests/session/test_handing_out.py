"""Handing the pool out, and a team's whole round."""

import json
import random
from collections import Counter
from dataclasses import astuple
from itertools import combinations, count

import pytest
from nltk.metrics.agreement import AnnotationTask

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import read_document
from annotator_app.project.team.agreement import Agreement
from annotator_app.project.team.shares import shared_out
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.state import timings_of
from selection import CostModel, fit_cost_model
from tests.support.samples import TAGGED, invented_language, untagged
from tests.support.team import Team, confirm

POOL = list(map(untagged, invented_language(120)))


def served(desk):
    names = []
    while desk.current:
        names.append(desk.current.sentence.name)
        desk.editor.exclude()
    return set(names)


def test_each_is_served_their_own_share_and_the_lead_the_rest(make_team):
    team = make_team(POOL)
    shares = list(map(served, team.hand_out(*"ABC", options=["--sentences", 20, "--overlap", 0.2])))
    assert list(map(len, shares)) == [20] * 3
    assert [len(one & other) for one, other in combinations(shares, 2)] == [4] * 3
    (late,) = team.hand_out("D", options=["--sentences", 10])
    team.cli("take-back", team.path, "A")
    taken = shares[1] | shares[2] | (late := served(late))
    assert len(taken) == 36 + 10
    assert late.isdisjoint(shares[0])
    assert served(team.open()) == {f"s{n}" for n in range(len(POOL))} - taken


@pytest.mark.parametrize("tagged", [[], TAGGED * 4], ids=["no model", "a model"])
def test_two_people_are_not_handed_the_same_lesson(make_team, tagged):
    """The commonest unknown words would be anybody's first choice, in any of their sentences."""
    common = [f"the zorp blick quan {end}" for end in ("ferry", "tide", "gull", "wall", "gate")]
    rarer = [f"the mim flo drep {end}" for end in ("wind", "lamp", "ferry")]
    team = make_team([*common, *rarer, *tagged], existing_tags="confirmed")
    desks = team.hand_out("A", "B", options=["--sentences", 1, "--overlap", 0])
    assert [desk.current.sentence.words[1] for desk in desks] == ["zorp", "mim"]


def test_a_hand_outs_random_sentences_come_from_the_whole_pool_and_it_knows_no_pay(make_team):
    team = make_team(POOL, strategy="default", random_share=0.5, hourly_rate=20)
    (a,) = team.hand_out("A", options=["--sentences", 6])
    share, came = shared_out(a.store), {}
    while a.current:
        came[a.current.sentence.id] = a.current.prediction.reason
        confirm(a)
        a.runner.finish_all()
    assert {came[sentence_id] for sentence_id in came.keys() - share} == {"random"}
    assert share <= came.keys()
    assert len(came) <= 12
    assert a.session.status.is_complete
    assert a.store.settings().hourly_rate is None


def test_copies_of_a_sentence_go_together(make_team):
    team = make_team(["the ferry left"] * 3 + ["a gull sat"] * 2)
    shares = map(served, team.hand_out("A", "B", options=["--overlap", 0]))
    assert sorted(map(sorted, shares)) == [["s0", "s1", "s2"], ["s3", "s4"]]


def test_a_share_of_hours_goes_by_each_ones_pace_and_holds_only_their_own_times(make_team):
    team = make_team(POOL)
    desks = team.hand_out("A", "B", options=["--sentences", 8])
    for desk, seconds in zip(desks, (20, 60), strict=True):
        while desk.current:
            confirm(desk, seconds=seconds)
    team.merge(*desks)
    quick, slow = team.hand_out("A", "B", options=["--hours", 0.2, "--overlap", 0])
    assert quick.path.name == "work-A-2.roi"
    assert len(shared_out(quick.store)) > 1.5 * len(shared_out(slow.store))
    assert {row["annotator"] for row in slow.log()} == {"B"}
    assert slow.exported() == team.exported()


def test_mistakes_are_explained_and_write_nothing(team):
    for arguments, cause in [
        (["A", "A"], "only once"),
        (["A", "a"], "more than case"),
        ([" "], "Name each"),
        (["A", "--hours", "nan"], "some hours"),
        (["A", "--hours", 1, "--sentences", 1], "not both"),
        ([*"ABCDEFG", "--overlap", 0], "Too few sentences"),
    ]:
        assert cause in team.cli("hand-out", team.path, team.folder, *arguments, fails=True)
    assert not team.folder.exists()
    (odd,) = team.hand_out("../=a/b")
    assert odd.path.parent == team.folder
    assert "hand-out" in team.cli("hand-out", odd.path, team.folder, "B", fails=True)
    assert "B has no share" in team.cli("take-back", team.path, "B", fails=True)
    odd.path.rename(team.path.with_name("elsewhere.roi"))
    again, *_ = team.hand_out("../=a/b", "मीना", "मोना")
    assert again.path.name.endswith("-2.roi")
    assert "6 sentences not yet merged" in team.cli.stderr


def by_nltk(triples, two_annotators):
    own = [triple for triple in triples if triple[0] in two_annotators]
    n_readings = Counter(word for _, word, _ in own)
    task = AnnotationTask([triple for triple in own if n_readings[triple[1]] == 2])
    return pytest.approx((task.avg_Ao(), task.kappa()))


def test_agreement_is_that_of_nltk_where_not_everybody_has_seen_every_word():
    draw = random.Random(0)
    words = [
        {who: draw.choice([tag] * 4 + [*"NVAD"]) for who in draw.sample("ABCD", draw.randint(2, 4))}
        for tag in draw.choices("NVA", k=300)
    ]
    found = Agreement.of(words)
    triples = [(who, n, tag) for n, readings in enumerate(words) for who, tag in readings.items()]
    assert found.alpha == pytest.approx(AnnotationTask(triples).alpha())
    assert len(found.pairs) == 6
    for pair in found.pairs:
        assert (pair.agreement, pair.kappa) == by_nltk(triples, pair[:2])
    same = Agreement.of([{"A": "N", "B": "N"}])
    assert (same.agreement, same.alpha, same.pairs[0].kappa) == (1, None, None)


def test_agreement_counts_first_readings_whatever_is_corrected_later(team):
    assert "No sentence has been tagged by two" in team.cli("agreement", team.path)
    a, b = team.hand_out("A", "B")
    confirm(a, left="ADJ")
    confirm(b)
    b.session.edits.retag_words({Place(1, 0): "X"})
    team.merge(a, b)
    confirm(team.open(), 1)
    assert team.disputes() == []
    report = team.cli("agreement", team.path)
    assert "5 words tagged by two or more people. Agreement 80.0%" in report
    assert "ADJ or VERB" in report
    assert "lead" not in report


ANNOTATORS = {
    "A": (CostModel(4, 0.8, 2.5), 0.01),
    "B": (CostModel(10, 2, 3), 0.04),
    "C": (CostModel(20, 1.2, 8), 0.08),
}


def test_three_simulated_annotators_go_through_two_rounds_on_maltese(shared, cli, tmp_path):
    source = shared / "corpora" / "mt_mudt" / "train.conllu"
    gold = {
        sentence.name: sentence.xpos for sentence in read_document(source, Layer.XPOS).sentences
    }
    cli(
        "new",
        path := tmp_path / "work.roi",
        source,
        "--column",
        "xpos",
        "--tagset",
        _tagset(gold, tmp_path),
        "--existing-tags",
        "ignore",
    )
    team, draw = Team(cli, path), random.Random(0)
    readings, seconds = {}, {}

    def annotate(desk):
        name, (pace, error_rate) = desk.session.annotator, ANNOTATORS[desk.session.annotator]
        sentence, tagset = desk.current.sentence, desk.session.tagset.names
        tags = [
            draw.choice(tagset) if draw.random() < error_rate else t for t in gold[sentence.name]
        ]
        wrong = [n for n, tag in enumerate(desk.current.tags) if tag != tags[n]]
        for desk.current.cursor in wrong:
            desk.session.set_tag(tags[desk.current.cursor])
        taken = round(pace.seconds(len(tags), len(wrong)) * draw.gauss(1, 0.04), 2)
        for _ in range(10):
            desk.work(taken / 10)
        desk.editor.confirm()
        assert name not in readings.setdefault(sentence.name, {})
        readings[sentence.name][name], seconds[name, sentence.name] = tags, taken

    for week in range(2):
        desks = team.hand_out(*ANNOTATORS, options=["--sentences", 40, "--overlap", 0.2])
        for desk in desks:
            desk.clock.wait(week * 7 * 86_400)
            desk.session.retag()
            for n in count():
                if desk.current is None:
                    break
                if n % 15 == 3:
                    desk.runner.finish_all()
                if n == 25:
                    team.merge(desk)  # A file may be sent back before it is finished.
                annotate(desk)
        team.merge(*draw.sample(desks, 3))
    team.merge(*team.desks)

    log = [row for row in team.log() if float(row["active_seconds"])]
    assert Counter((row["annotator"], row["sentence_id"]) for row in log) == Counter(list(seconds))
    for row in log:
        assert float(row["active_seconds"]) == seconds[row["annotator"], row["sentence_id"]]
        assert json.loads(row["final_tags"]) == readings[row["sentence_id"]][row["annotator"]]

    expected_disputes, triples = [], []
    for sentence in team.exported():
        by = readings.get(sentence["id"], {})
        for place, tag in enumerate(sentence["tags"]):
            held = {}
            for name, tags in sorted(by.items()):
                held.setdefault(tags[place], []).append(name)
                triples += [(name, (sentence["id"], place), tags[place])] * (len(by) > 1)
            assert tag == (next(iter(held)) if len(held) == 1 else None)
            expected_disputes += [held] * (len(held) > 1)
    assert len(expected_disputes) > 10
    assert team.versions() == expected_disputes
    agreement = json.loads(cli("agreement", path, "--json"))
    assert agreement["alpha"] == pytest.approx(AnnotationTask(triples).alpha())
    assert len(agreement["pairs"]) == 3
    for pair in agreement["pairs"]:
        assert (pair["agreement"], pair["kappa"]) == by_nltk(triples, pair["annotators"])

    status = json.loads(cli("status", path, "--json"))
    assert status["hours"] == pytest.approx(sum(seconds.values()) / 3600)
    assert status["random_sentences"] >= 15

    store = team.open().store
    for name, (pace, _) in ANNOTATORS.items():
        learnt = fit_cost_model(timings_of(store, name))
        assert astuple(learnt) == pytest.approx(astuple(pace), rel=0.15)
    for desk in team.desks:
        desk.store.close()


def _tagset(gold, folder):
    (path := folder / "tags.txt").write_text("\n".join(sorted(set().union(*gold.values()))))
    return path
