"""The commands, with several layers."""

import json

import pytest

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import read_documents
from tests.support.latin import FOUR, SENTENCES, right, write_latin
from tests.support.samples import read_csv, read_jsonl

ALL = ",".join(Layer)


@pytest.fixture
def project(cli, latin, tmp_path):
    source = latin(SENTENCES * 2, tuple(Layer))
    cli("new", path := tmp_path / "p.roi", source, "--layers", ALL, "--existing-tags", "confirmed")
    return path


def test_conllu_comes_back_byte_for_byte(project, cli, tmp_path):
    cli("export", project, out := tmp_path / "out.conllu")
    assert out.read_bytes() == (tmp_path / "latin.conllu").read_bytes()


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv", "xlsx"])
def test_every_layer_is_exported_and_imported_again(project, cli, tmp_path, suffix):
    cli("export", project, out := tmp_path / f"out.{suffix}")
    assert "the layer" not in cli.stderr
    cli("new", again := tmp_path / "again.roi", out, "--layers", ALL)
    cli("export", again, back := tmp_path / "back.jsonl")
    assert [s["layers"] for s in read_jsonl(back)] == [right(s, Layer) for s in SENTENCES * 2]


def test_a_format_with_one_tag_says_which_layers_it_leaves_out(project, cli, tmp_path):
    cli("export", project, tmp_path / "out.txt")
    assert "the layer lemma" in cli.stderr


def test_a_tag_with_features_is_split_only_if_both_are_chosen(cli, tmp_path):
    (source := tmp_path / "a.tsv").write_text("rosam\tNOUN|Number=Sing|Case=Acc\nnon\tPART\n")
    for name, layers in (("both", "upos,feats"), ("one", "upos")):
        cli("new", tmp_path / f"{name}.roi", source, "--layers", layers)
        cli("export", tmp_path / f"{name}.roi", tmp_path / f"{name}.jsonl")
    both, one = (read_jsonl(tmp_path / f"{name}.jsonl")[0]["layers"] for name in ("both", "one"))
    assert both == {"upos": ["NOUN", "PART"], "feats": ["Case=Acc|Number=Sing", "_"]}
    assert one == {"upos": ["NOUN|Number=Sing|Case=Acc", "PART"]}


def test_column_is_one_layer_and_the_two_options_do_not_mix(cli, latin, tmp_path):
    cli("new", path := tmp_path / "p.roi", source := latin(), "--column", "xpos")
    assert cli("layers", path) == "xpos\n"
    clash = ("--column", "xpos", "--layers", "upos,lemma")
    assert "not both" in cli("new", tmp_path / "q.roi", source, *clash, fails=True)


@pytest.mark.parametrize("is_saved", [False, True])
def test_tag_fills_every_layer_of_its_model(project, cli, tmp_path, is_saved):
    model = project
    if is_saved:
        cli("save-model", project, model := tmp_path / "m.roimodel")
    text = write_latin(tmp_path / "text.conllu", [sentence := "nauta rosam laudat ."], [])
    cli("tag", model, text, out := tmp_path / "out.conllu")
    (document,) = read_documents([out])
    assert {layer: list(document.values(layer)[0]) for layer in Layer} == right(sentence, Layer)


def test_an_export_predicts_what_nobody_has_done(cli, latin, tmp_path):
    source = latin([*SENTENCES * 2, last := "nauta rosam laudat ."], n_annotated=12)
    options = ("--layers", "upos,xpos,feats,lemma", "--existing-tags", "confirmed")
    cli("new", path := tmp_path / "p.roi", source, *options)
    cli("export", path, out := tmp_path / "out.jsonl", "--unconfirmed", "predict")
    assert (read_jsonl(out)[-1]["layers"], read_jsonl(out)[-1]["status"]) == (
        right(last),
        "predicted",
    )


def test_evaluate_scores_each_layer_and_whole_analyses(cli, latin, tmp_path):
    test = write_latin(tmp_path / "test.conllu", SENTENCES[:2])
    test.write_text(test.read_text().replace("\tamo\t", "\tother\t").replace("n-s---mn-", "x"))
    found = json.loads(
        cli("evaluate", latin(SENTENCES * 3), test, "--layers", ",".join(FOUR), "--json")
    )
    assert [found["layers"][layer]["errors"] for layer in FOUR] == [0, 1, 0, 1]
    assert (found["accuracy"], found["layers"]["lemma"]["accuracy"]) == (1, 7 / 8)
    assert found["all_layers_accuracy"] == 6 / 8
    assert "has no gloss" in cli("evaluate", test, test, "--layers", "upos,gloss", fails=True)


def test_simulate_charges_each_layer_and_says_what_it_assumes(cli, latin, tmp_path):
    source, out = latin(), tmp_path / "results"
    options = ("--layers", "upos,lemma", "--seeds", 1, "--jobs", 1, "--first-sentences", 2)
    said = cli("simulate", source, source, "--out", out, *options)
    assert "5.39 s in upos, 10.78 s in lemma" in said
    first = read_csv(out / "served.csv")[0]
    length = int(first["length"])
    assert int(first["corrections"]) == 2 * length
    assert float(first["seconds"]) == pytest.approx(12.57 + (3.80 + 3 * 5.39) * length, abs=0.01)


def test_status_and_the_report_score_a_test_file_by_layer(project, cli, tmp_path):
    test = write_latin(
        tmp_path / "test.conllu", ["nauta rosam laudat ."], [Layer.UPOS, Layer.LEMMA]
    )
    test.write_text(test.read_text().replace("\tlaudo\t", "\tother\t"))
    cli("gold", project, test)
    assert "nothing in xpos" in cli.stderr
    layers = json.loads(cli("status", project, "--json"))["layers"]
    scores = [its["gold_accuracy"] and its["gold_accuracy"]["value"] for its in layers.values()]
    assert scores == [1, None, None, 0.75, None]
    cli("report", project, out := tmp_path / "report.html")
    assert "Lemma" in out.read_text("utf-8")


def exported(cli, project, *options):
    cli("export", project, out := project.with_suffix(".jsonl"), *options)
    return read_jsonl(out)


def test_lemmas_that_were_broken_off_are_not_taken_for_none(cli, tmp_path):
    (table := tmp_path / "a.csv").write_text(
        "word,lemma,upos\nrosam,rosa,NOUN\namat,,VERB\nvia,,NOUN\n"
    )
    options = ("--layers", "upos,lemma", "--existing-tags", "confirmed")
    cli("new", path := tmp_path / "p.roi", table, *options)
    [sentence] = exported(cli, path)
    assert (sentence["status"], sentence["layers"]["lemma"]) == ("partial", ["rosa", None, None])
    [predicted] = exported(cli, path, "--unconfirmed", "predict")
    assert predicted["tag_status"] == ["confirmed", "predicted", "predicted"]


def test_pointed_words_and_their_bare_lemmas_are_told_from_tags(cli, tmp_path):
    (table := tmp_path / "a.tsv").write_text("בָּרָא\tברא\tverb\nאֱלֹהִים\tאלהים\tsubs\n", "utf-8")
    cli("new", path := tmp_path / "p.roi", table, "--layers", "xpos,lemma")
    assert exported(cli, path)[0]["layers"] == {"xpos": ["verb", "subs"], "lemma": ["ברא", "אלהים"]}


def test_tag_keeps_a_gloss_where_the_model_has_none(cli, latin, tmp_path):
    options = ("--layers", "upos,gloss", "--existing-tags", "confirmed")
    cli("new", path := tmp_path / "p.roi", latin(), *options)
    text = write_latin(tmp_path / "text.conllu", SENTENCES[:1], tuple(Layer))
    cli("tag", path, text, out := tmp_path / "out.conllu")
    assert out.read_text().count("Gloss=") == 4
