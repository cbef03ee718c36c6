"""Changing the order in mid-work, and studies in which orders take turns."""

from dataclasses import replace
from itertools import groupby

import pytest

from tests.support.samples import invented_language, untagged

ARMS = ("nmlp/ehc", "const/n", "random")
SENTENCES = invented_language(90)


@pytest.fixture
def start(make_desk):
    def start(strategy="default", **settings):
        sentences = [*SENTENCES[:20], *map(untagged, SENTENCES[20:])]
        desk = make_desk(sentences, strategy, existing_tags="confirmed", **settings)
        desk.runner.finish_all()
        desk.editor.retag()
        return desk

    return start


def change(desk, **settings):
    desk.session.change_settings(replace(desk.session.settings, **settings))


def confirm(desk, n):
    for _ in range(n):
        desk.work(5)
        desk.editor.confirm()
        desk.runner.finish_all()


def blocks(desk):
    """The number, the strategy and the size of each, as the timing log has them."""
    rows = (row for row in desk.log() if row["study_block"] and row["action"] == "confirm")
    runs = groupby(rows, lambda row: (int(row["study_block"]), row["strategy"]))
    return [(*key, len(list(run))) for key, run in runs]


def test_the_old_ranking_serves_until_the_new_one_is_ready(start):
    desk = start()
    shown = desk.current.draft()
    change(desk, strategy="tve:committee=3/n")
    assert desk.current.draft() == shown
    assert desk.session.status.upcoming(3).next_strategy == "tve:committee=3/n"
    desk.editor.confirm()
    desk.runner.finish_all()
    confirm(desk, 2)
    assert [(row["strategy"], row["reason"]) for row in desk.log()[-2:]] == [
        ("coverage/ehc", "ranked"),
        ("tve:committee=3/n", "ranked"),
    ]
    desk.restart()
    assert desk.current.prediction.strategy == "tve:committee=3/n"


def test_a_job_that_began_before_the_change_gives_way(start):
    desk = start()
    desk.editor.confirm()
    change(desk, strategy="const/n")
    desk.runner.finish_one()
    assert desk.session.status.upcoming(1).strategy == "coverage/ehc"
    assert desk.loop.model_version == 1  # It was stopped, and is not waited for.
    desk.runner.finish_one()
    ahead = desk.session.status.upcoming(1)
    assert (ahead.strategy, ahead.sentences[0].benefit) == ("const/n", 1)


def test_the_outlook_lists_what_would_be_served(start):
    desk = start()
    ahead = desk.session.status.upcoming(5).sentences
    for ranked in ahead:
        desk.editor.confirm()
        why = desk.current.prediction
        assert desk.current.sentence.words == ranked.words
        assert (why.benefit, why.roi) == pytest.approx((ranked.benefit, ranked.roi))
        assert why.predicted_seconds == pytest.approx(ranked.seconds)
    assert len(ahead) == 5


def test_each_round_of_a_study_has_every_order_once_and_survives_restarts(start):
    desk = start()
    change(desk, study=ARMS, study_block=3)
    desk.runner.finish_all()
    confirm(desk, 11)
    desk.session.save()
    desk.restart()
    desk.runner.finish_all()
    confirm(desk, 26)
    numbers, strategies, sizes = zip(*blocks(desk), strict=True)
    assert (numbers, sizes) == (tuple(range(1, 13)), (3,) * 12)
    rounds = [strategies[at : at + 3] for at in range(0, 12, 3)]
    assert all(sorted(round_) == sorted(ARMS) for round_ in rounds)
    assert len(set(rounds)) > 1


def test_each_sentence_of_a_study_comes_from_the_ranking_that_the_log_names(start):
    desk = start(study=ARMS, study_block=2)
    confirm(desk, 13)
    rows = {name: [row for row in desk.log()[2:] if row["strategy"] == name] for name in ARMS}
    assert {row["reason"] for row in rows["random"]} == {"unranked"}
    assert {row["benefit"] for row in rows["const/n"]} == {"1.0"}
    assert len({row["benefit"] for row in rows["nmlp/ehc"]}) == len(rows["nmlp/ehc"]) > 1
    assert desk.session.status.upcoming(5) is None


def test_the_seed_decides_the_turns(start):
    orders = []
    for seed in (1, 1, 2):
        desk = start(study=ARMS, study_block=1, study_seed=seed)
        confirm(desk, 9)
        orders.append(blocks(desk))
        desk.store.close()
        desk.path.unlink()
    assert orders[0] == orders[1] != orders[2]


def test_a_reopened_sentence_stays_with_the_order_that_served_it(start):
    desk = start("random")
    change(desk, study=ARMS)
    desk.runner.finish_all()
    desk.editor.retag()
    confirm(desk, 1)
    desk.editor.undo()
    confirm(desk, 1)
    confirms = [row for row in desk.log() if row["action"] == "confirm"]
    assert [(row["strategy"], row["study_block"]) for row in confirms] == [("random", "")] * 2


def test_an_undo_costs_no_order_its_turn(start):
    desk = start(study=ARMS, study_block=1)
    confirm(desk, 1)
    desk.editor.undo()
    confirm(desk, 3)
    numbers, strategies, _ = zip(*blocks(desk), strict=True)
    assert (numbers, sorted(strategies)) == ((1, 2, 3), sorted(ARMS))


def test_a_changed_study_begins_a_new_round_and_an_ended_one_leaves_no_trace(start):
    desk = start(study=ARMS, study_block=10)
    confirm(desk, 2)
    change(desk, study=(*ARMS, "ate/n"), study_block=1)
    confirm(desk, 10)  # The open one, one while the rankings are made, and two rounds.
    change(desk, study=())
    confirm(desk, 3)
    (first, _, size), *rest = blocks(desk)
    assert (first, size, [number for number, _, _ in rest]) == (1, 3, list(range(2, 11)))
    for round_ in (rest[:4], rest[4:8]):
        assert {strategy for _, strategy, _ in round_} == {*ARMS, "ate/n"}
    assert (desk.log()[-1]["strategy"], desk.log()[-1]["study_block"]) == ("coverage/ehc", "")


def test_a_study_that_lacks_an_estimator_is_suspended(start):
    desk = start(study=("elsewhere/ehc", "random"))
    assert "The study is suspended" in desk.loop.serving.warning
    assert desk.current.prediction.strategy == "coverage/ehc"
