"""Changing a project's layers, and working in layers as a team."""

import json
import shutil

import pytest

from annotator_app.corpus.layers import Layer
from tests.support.latin import FOUR, SENTENCES, annotate, right, write_latin
from tests.support.paths import PROJECTS
from tests.support.samples import dump, read_csv
from tests.support.team import Team, confirm

UPOS, XPOS, FEATS, LEMMA, GLOSS = Layer


def statuses(team):
    return [sentence["status"] for sentence in team.exported()]


@pytest.fixture
def under_way(make_team, latin):
    """Two sentences are confirmed in UPOS, and the third is begun. The file has lemmas too."""
    team = make_team(latin(layers=[UPOS, LEMMA]))
    desk = team.open()
    annotate(desk, rosam={UPOS: "X"})
    annotate(desk)
    desk.editor.choose("PRON")
    desk.work(5)
    desk.session.save()
    desk.store.close()
    return team


def test_confirmed_sentences_come_back_for_a_new_layer_only(under_way, cli):
    team = under_way
    assert "2 confirmed sentences will come back" in cli("layers", team.path, "upos,lemma")
    assert statuses(team)[:4] == ["partial", "partial", "partial", "imported"]
    desk = team.open()
    current = desk.current
    assert (current.slot, current.tags) == ((0, LEMMA), ("NOUN", "X", "VERB", "PUNCT"))
    assert not any(current.is_doubtful(word, UPOS) for word in range(4))
    assert current.layers[LEMMA] == ("puella", "rosa", "amo", ".")
    desk.work(4)
    desk.editor.confirm()
    assert (statuses(team)[0], team.exported()[2]["tags"][0]) == ("confirmed", "PRON")
    log = team.log()
    assert [float(row["active_seconds"]) for row in log] == [10, 10, 5, 4]
    assert [row["corrections_lemma"] for row in log] == ["", "", "", "0"]


def test_the_pass_for_a_new_layer_earns_piecework_again(under_way, cli, tmp_path):
    cli("layers", under_way.path, "upos,lemma")
    annotate(under_way.open())
    cli("timings", under_way.path, out := tmp_path / "pay.csv", "--kind", "timesheet")
    assert sum(int(row["sentences"]) for row in read_csv(out) if row["annotator"] == "lead") == 3


def test_a_layer_that_is_taken_away_keeps_its_work(under_way, cli):
    team, before = under_way, under_way.exported()
    cli("layers", team.path, "upos,lemma")
    annotate(desk := team.open(), rosam={UPOS: "X", LEMMA: "mine"})
    desk.store.close()
    assert "1 sentence can count as confirmed again" in cli("layers", team.path, "upos")
    assert team.exported() == before
    assert "1 confirmed sentence will come back" in cli("layers", team.path, "upos,lemma")
    assert team.exported()[0]["layers"]["lemma"][1] == "mine"


def test_a_trusted_file_is_trusted_in_a_new_layer_too(make_team, latin, cli):
    team = make_team(latin(), existing_tags="confirmed")
    cli("layers", team.path, "lemma,upos,xpos,feats")
    first = team.exported()[0]
    assert (first["layers"], first["tags"]) == (right(SENTENCES[0]), first["layers"]["lemma"])
    assert set(statuses(team)) == {"confirmed"}
    assert team.open().session.tagsets[XPOS].categories
    team.desks[0].store.close()
    cli("layers", team.path, "upos,gloss")
    assert set(statuses(team)) == {"partial"}
    cli("layers", team.path, "upos")
    assert set(statuses(team)) == {"confirmed"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["upos,lema"], "no layer 'lema'"),
        ([","], "No layer is named"),
        (["upos,lemma", "--tagset", "penn"], "--tagset is for a new layer"),
        (["upos,xpos", "--tagset", "nowhere.csv"], "no tagset file"),
    ],
)
def test_a_mistake_changes_nothing(under_way, cli, arguments, cause):
    before = dump(under_way.path)
    assert cause in cli("layers", under_way.path, *arguments, fails=True)
    assert (dump(under_way.path), cli("layers", under_way.path)) == (before, "upos\n")


def test_a_hand_out_keeps_its_layers_and_merges_after_the_project_gains_one(make_team, latin, cli):
    team = make_team(latin(layers=[]))
    (ada,) = team.hand_out("Ada")
    annotate(ada)
    ada.session.save()
    ada.store.close()
    assert "hand-out" in cli("layers", ada.path, "upos,lemma", fails=True)
    cli("layers", team.path, "upos,lemma")
    cli("merge", team.path, ada.path)
    first = team.exported()[0]
    assert (first["status"], first["tags"]) == ("partial", right(SENTENCES[0])[UPOS])
    cli("layers", team.path, "upos")
    assert statuses(team)[0] == "confirmed"


def test_disputes_and_agreement_are_by_layer(make_team, latin, cli):
    team = make_team(latin(SENTENCES[:1], layers=[]), layers=FOUR)
    ada, bo = team.hand_out("Ada", "Bo")
    annotate(ada)
    annotate(bo, rosam={LEMMA: "rosum", FEATS: "Case=Gen"})
    team.merge(ada, bo)
    feats = right(SENTENCES[0])[FEATS][1]
    assert [(d["layer"], d["matter"]) for d in team.disputes()] == [
        ("feats", "rosam"),
        ("lemma", "rosam"),
    ]
    assert team.versions() == [
        {feats: ["Ada"], "Case=Gen": ["Bo"]},
        {"rosa": ["Ada"], "rosum": ["Bo"]},
    ]
    layers = team.exported()[0]["layers"]
    assert [layers[layer][1] for layer in FOUR] == ["NOUN", "n-s---fa-", None, None]
    found = json.loads(cli("agreement", team.path, "--json"))
    assert [found["layers"][layer]["agreement"] for layer in FOUR] == [1, 1, 0.75, 0.75]
    team.decide("--tag", "rosa nova", dispute=1)
    assert statuses(team) == ["partial"]
    team.decide("--tag", "Number=Plur|Case=Acc|Gender=Fem")
    first = team.exported()[0]
    assert (first["status"], first["layers"]["lemma"][1]) == ("confirmed", "rosa nova")
    assert first["layers"]["feats"][1] == "Case=Acc|Gender=Fem|Number=Plur"
    team.merge(ada, bo)
    assert (team.exported()[0], team.disputes()) == (first, [])


def test_a_copy_that_gained_a_layer_and_a_text_brings_both(make_team, latin, cli, tmp_path):
    team = make_team(latin(SENTENCES[:2], layers=[UPOS, FEATS]))
    copy = shutil.copy(team.path, tmp_path / "copy.roi")
    cli("layers", copy, "upos,lemma")
    cli("add", copy, write_latin(tmp_path / "more.conllu", SENTENCES[2:3]))
    annotate(other := team.open(copy, "Ada"))
    cli("layers", team.path, "upos,feats")
    assert "It adds the layer lemma." in team.merge(other)
    first, _, added = team.exported()
    assert (first["status"], first["layers"]["lemma"]) == ("partial", right(SENTENCES[0])[LEMMA])
    assert added["layers"] == right(SENTENCES[2], [UPOS, FEATS, LEMMA])


def test_copies_with_no_layer_in_common_are_not_merged(make_team, latin, cli, tmp_path):
    team = make_team(source := latin())
    cli("new", other := tmp_path / "other.roi", source, "--layers", "xpos,lemma")
    assert "annotated in xpos,lemma, and the project in upos" in cli(
        "merge", team.path, other, fails=True
    )


@pytest.mark.parametrize("old", sorted(PROJECTS.glob("version-?.roi")), ids=lambda path: path.stem)
def test_a_released_project_merges_with_a_layered_one(old, cli, tmp_path):
    ours, theirs = (shutil.copy(old, tmp_path / name) for name in ("ours.roi", "theirs.roi"))
    team, layer = Team(cli, ours), cli("layers", ours).strip()
    before = [sentence["tags"] for sentence in team.exported()]
    disputes = team.disputes()
    cli("layers", ours, f"{layer},lemma")
    desk = team.open(theirs, "Ada")
    number = desk.session.corpus.index_of(desk.current.sentence.id)
    confirm(desk)
    before[number] = desk.exported()[number]["tags"]
    team.merge(desk)
    desk.store.close()
    assert ([sentence["tags"] for sentence in team.exported()], team.disputes()) == (
        before,
        disputes,
    )


def test_a_new_layer_confirms_nothing_in_a_repaired_sentence(make_team, latin, cli):
    team = make_team(latin(SENTENCES[:2]), existing_tags="confirmed")
    desk = team.open(team.path, "Ada")
    desk.session.review(1)
    desk.session.repairs.split_word(3)
    desk.editor.move_to(1)
    desk.session.set_tag("X")
    desk.editor.confirm()
    assert statuses(team) == ["confirmed", "confirmed"]
    cli("layers", team.path, "upos,lemma")
    assert statuses(team) == ["partial", "confirmed"]
