"""Estimators from other packages, and what happens when they fail or are missing."""

import json
import subprocess
import sys
import tomllib

import pytest

from annotator_app.gui.settings.strategy_picker import StrategyPicker
from selection import BENEFITS, COSTS, Estimator, Parameter, Pool, Snapshot, Strategy, learn
from tagger import NO_TAG, Text
from tests.support.driver import accept_when_ready
from tests.support.paths import ROOT
from tests.support.samples import TAGGED, UNTAGGED, make_project, read_csv

EXAMPLE = ROOT / "docs" / "research" / "example-estimator"
FAULTY = """
from selection import Estimator

class Giving(Estimator):
    def score(self, candidates):
        return {}
"""


@pytest.fixture
def example(install):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    source = (EXAMPLE / "doubtful_words.py").read_text()
    install({"doubtful_words": source}, project["entry-points"])
    return source


def test_the_manual_shows_the_example_as_it_is(example):
    assert example in (EXAMPLE.parent / "estimators.md").read_text("utf-8")


def test_the_example_appears_in_the_help_and_runs_in_a_simulation(example, cli, corpus, tmp_path):
    assert "[below=0.9]" in cli("simulate", "--help")
    name = "doubtful:below=0.5/n"
    cli("simulate", *corpus, "--out", tmp_path, "--strategy", name, "--seeds", 1, "--hours", 0.5)
    assert {row["strategy"] for row in read_csv(tmp_path / "curves.csv")} == {name}


def test_the_example_can_be_chosen_in_the_window(example, launch, tmp_path):
    user = launch(make_project(tmp_path, [*TAGGED[:3], *UNTAGGED[3:]], "confirmed"))

    def choose(dialog):
        dialog.strategy.benefit.kind.setCurrentText("Doubtful words (doubtful)")
        dialog.strategy.benefit.fields["below"].setValue(1)
        accept_when_ready(dialog)

    with user.answering(choose):
        user.press("Ctrl+,")
    user.await_model()
    user.press("Ctrl+K")
    prediction = user.current.prediction
    assert (prediction.strategy, prediction.benefit) == ("doubtful:below=1/ehc", len(user.current))


def test_a_package_that_does_not_load_is_reported_and_harms_nothing(install, cli):
    entries = {"broken": "absent_module:X", "plain": "plain:X", "nmlp": "fine:Giving"}
    modules = {"plain": "X = int", "fine": FAULTY.format(0)}
    install(modules, {BENEFITS.group: entries})
    assert "No module named 'absent_module'" in " ".join(cli("simulate", "--help").split())
    assert "subclass of selection.Estimator" in BENEFITS.faults()["plain"]
    assert "taken" in BENEFITS.faults()["nmlp"]
    assert Strategy("nmlp/ehc").estimators()[0].title == "Negative max log probability"
    with pytest.raises(ValueError, match="'broken' could not be loaded"):
        Strategy("broken/ehc")


@pytest.mark.parametrize(
    ("strategy", "scores", "cause"),
    [
        ("odd/n", "[float('nan')]", "Giving gave nan"),
        ("odd/n", "[1, 2]", r"shape \(2,\) for 1 sentences"),
        ("lc/odd", "[0]", "a cost above zero"),
    ],
)
def test_scores_that_cannot_be_ranked_are_refused(install, strategy, scores, cause):
    entries = {"odd": "odd:Giving"}
    install({"odd": FAULTY.format(scores)}, {BENEFITS.group: entries, COSTS.group: entries})
    pool = Pool(Text.from_sentences([["a"], ["b"]]), [0, NO_TAG])
    with pytest.raises(ValueError, match=cause):
        learn(Snapshot(pool=pool, n_tags=2, strategy=Strategy(strategy)))


def test_an_estimator_that_fails_in_a_simulation_is_named(install, cli, corpus, tmp_path):
    install({"odd": FAULTY.format("1 / 0")}, {BENEFITS.group: {"odd": "odd:Giving"}})
    arguments = ["--out", tmp_path, "--strategy", "odd/n", "--seeds", 1]
    message = cli("simulate", *corpus, *arguments, fails=True)
    assert message == "Error: The order odd/n failed (ZeroDivisionError: division by zero).\n"
    arguments = ["--benefit=odd", "--candidates=20", "--sentences=5", "--seeds=1"]
    assert "failed (ZeroDivisionError" in cli("diagnose", *corpus, *arguments, fails=True)


def test_a_worker_that_dies_is_reported(install, cli, corpus, tmp_path):
    source = FAULTY.format("__import__('os')._exit(1)")
    install({"fatal": source}, {BENEFITS.group: {"fatal": "fatal:Giving"}})
    command = ["simulate", *corpus, "--out", tmp_path, "--strategy=fatal/n", "--jobs=2"]
    ended = subprocess.run(
        [sys.executable, "-m", "annotator_app", *command], capture_output=True, text=True
    )
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1)
    assert "A worker process died" in ended.stderr


def test_the_tagger_goes_on_learning_while_an_estimator_fails(install, launch, tmp_path):
    install({"odd": FAULTY.format("1 / 0")}, {BENEFITS.group: {"odd": "odd:Giving"}})
    sentences = [*TAGGED[:3], *UNTAGGED[3:]]
    user = launch(make_project(tmp_path, sentences, "confirmed", strategy="odd/n"))
    user.await_model()
    assert "odd/n failed (ZeroDivisionError" in user.window.notice.label.text()
    user.press("Ctrl+K")
    assert (user.current.prediction.strategy, None in user.current.tags) == ("coverage/ehc", False)

    def mend(dialog):
        dialog.strategy.select("default")
        accept_when_ready(dialog)

    with user.answering(mend):
        user.press("Ctrl+,")
    assert user.window.notice.isHidden()


def test_a_small_parameter_is_not_rounded_away_in_the_window(install, qtbot):
    class Fine(BENEFITS["const"]):
        step = Parameter(1e-5, "Step", minimum=1e-6, maximum=1)

    install({}, {})
    BENEFITS.register("fine", Fine)
    qtbot.addWidget(picker := StrategyPicker("default"))
    picker.benefit.kind.select(Fine)
    assert picker.value() == "fine/ehc"


def test_a_notebook_can_register_an_estimator(install):
    class Shortness(Estimator):
        def score(self, candidates):
            return 1 / candidates.text.lengths

    install({}, {})
    BENEFITS.register("short", Shortness)
    pool = Pool(Text.from_sentences([["a"], ["b", "c"], ["d"]]), [0, *[NO_TAG] * 3])
    ranking = learn(Snapshot(pool=pool, n_tags=2, strategy=Strategy("short/const"))).ranking
    assert ranking.sentences.tolist() == [2, 1]


@pytest.mark.parametrize("name", ["elsewhere/ehc", "nmlp/true"])
def test_a_project_whose_order_cannot_be_used_here_opens_and_keeps_it(name, launch, cli, tmp_path):
    project = make_project(tmp_path, strategy=name)
    assert json.loads(cli("status", project, "--json"))["strategy"] == "coverage/ehc"
    assert f"The order {name} cannot be used" in cli.stderr
    user = launch(project)
    assert "come by coverage/ehc instead" in user.window.notice.label.text()
    with user.answering(accept_when_ready):
        user.press("Ctrl+,")
    assert user.store.settings().strategy == name
