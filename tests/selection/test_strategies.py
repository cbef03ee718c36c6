"""The names and parameters of strategies."""

import pytest

from selection import BENEFITS, COSTS, Strategy


def test_an_unknown_strategy_is_refused_with_the_choices():
    assert Strategy("default") == Strategy("coverage/ehc")
    with pytest.raises(ValueError, match="coverage/ehc, random, corpus-order"):
        Strategy("best")


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("tve:committee=5/ehc", "tve/ehc"),
        ("qbce:committee=5.0/n", "qbce:committee=5/n"),
        ("lc/ehc-fixed:gamma=2.50,beta=3.8,alpha=1e1", "lc/ehc-fixed:alpha=10,gamma=2.5"),
    ],
)
def test_a_name_keeps_the_parameters_that_differ_from_their_defaults(given, name):
    assert Strategy(given).name == name
    assert Strategy.of(*Strategy(given).estimators()) == Strategy(name)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("entropy/ehc", "no benefit estimator 'entropy': choose from coverage, nmlp, ate"),
        ("nmlp/", "no cost estimator '': choose from ehc"),
        ("nmlp/ehc/n", "BENEFIT/COST"),
        ("tve:size=3/n", "no parameter 'size': choose from committee"),
        ("lc:n=3/n", "it has none"),
        ("tve:3/n", "expected NAME=NUMBER"),
        ("tve:committee=1/n", "whole number from 2 to 15"),
        ("tve:committee=2.5/n", "whole number from 2 to 15"),
        ("tve:committee=nan/n", "whole number from 2 to 15"),
        ("lc/ehc-fixed:beta=0", "beta must be a number from 0.001"),
    ],
)
def test_a_wrong_name_is_refused_with_the_cause(name, cause):
    with pytest.raises(ValueError, match=cause):
        Strategy(name)


def test_every_built_in_estimator_explains_itself():
    for kind in (*BENEFITS.values(), *COSTS.values()):
        assert kind.title
        assert kind.explanation.endswith(".")
        assert "2008" in kind.findings or "2015" in kind.findings
