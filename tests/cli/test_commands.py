import json
import subprocess
import sys

import conllu
import pytest

from tests.support.samples import TAGGED, UNTAGGED, make_project, read_csv, read_jsonl, write_conllu


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_conllu(tmp_path / "tagged.conllu", TAGGED)
    (tmp_path / "raw.txt").write_text("the gull left . we lit the lamp .")


@pytest.mark.parametrize(
    ("mode", "said", "confirmed", "status"),
    [
        ("suggestions", "are suggestions", 0, "imported"),
        ("confirmed", "are confirmed", 6, "confirmed"),
        ("ignore", "are ignored", 0, "untagged"),
    ],
)
def test_existing_tags(cli, tmp_path, mode, said, confirmed, status):
    assert said in cli("new", "p.roi", "tagged.conllu", "--existing-tags", mode)
    report = json.loads(cli("status", "p.roi", "--json"))
    assert (report["sentences"], report["tokens"], report["confirmed"]) == (6, 33, confirmed)
    assert report["cost_model"] == {"alpha": 12.57, "beta": 3.8, "gamma": 5.39}
    assert f"6 {status}" in cli("export", "p.roi", "out.jsonl")
    first = read_jsonl(tmp_path / "out.jsonl")[0]
    assert (first["id"], first["status"]) == ("s0", status)
    assert first["tags"][0] == (None if mode == "ignore" else "DET")


def test_a_project_is_finished_without_what_is_excluded(cli, make_desk):
    desk = make_desk(TAGGED[:2])
    desk.editor.exclude()
    desk.finish()
    assert "Confirmed   1 (100.0% of those not excluded)" in cli("status", desk.path)


def test_warnings_name_the_other_column_and_tags_outside_the_tagset(cli):
    cli("new", "a.roi", "tagged.conllu", "--column", "xpos")
    assert "has tags in its upos column" in cli.stderr
    cli("new", "b.roi", "tagged.conllu", "--tagset", "penn")
    assert "DET (7), NOUN (7)" in cli.stderr


def test_unconfirmed_sentences_are_kept_predicted_or_omitted(cli, tmp_path):
    cli("new", "p.roi", "tagged.conllu", "--existing-tags", "confirmed")
    cli("add", "p.roi", "raw.txt")
    exports = {}
    for mode in ("keep", "predict", "omit"):
        cli("export", "p.roi", "out.any", "--unconfirmed", mode, "--format", "conllu")
        exports[mode] = conllu.parse((tmp_path / "out.any").read_text("utf-8"))
    assert exports["omit"] == exports["keep"][:6] == exports["predict"][:6]
    assert [word["upos"] for word in exports["keep"][6]] == ["_"] * 4
    assert [word["upos"] for word in exports["predict"][6]] == ["DET", "NOUN", "VERB", "PUNCT"]
    marks = {
        mode: [s.metadata.get("tags") for s in sentences[5:]] for mode, sentences in exports.items()
    }
    assert marks == {
        "keep": [None] * 3,
        "predict": [None, "predicted", "predicted"],
        "omit": [None],
    }


def test_predicted_tags_are_not_trusted_on_import_and_lose_their_mark_once_confirmed(
    cli, launch, tmp_path
):
    cli("new", "p.roi", "tagged.conllu", "--existing-tags", "confirmed")
    cli("add", "p.roi", "raw.txt")
    cli("export", "p.roi", "guessed.conllu", "--unconfirmed", "predict")
    cli("new", "q.roi", "guessed.conllu", "--existing-tags", "confirmed")
    assert "only suggestions (2 sentences)" in cli.stderr
    launch(tmp_path / "q.roi").press("Return")
    assert "7 confirmed, 1 imported" in cli("export", "q.roi", "out.conllu")
    assert (tmp_path / "out.conllu").read_text().count("# tags = predicted") == 1


def test_tag_applies_the_projects_tagger_to_other_text(cli, tmp_path):
    cli("new", "p.roi", "tagged.conllu", "--existing-tags", "confirmed")
    before = (tmp_path / "p.roi").read_bytes()
    cli("tag", "p.roi", "raw.txt", "out.jsonl")
    assert read_jsonl(tmp_path / "out.jsonl")[1]["tags"] == ["PRON", "VERB", "DET", "NOUN", "PUNCT"]
    assert (tmp_path / "p.roi").read_bytes() == before


def test_an_empty_timing_log_has_its_columns(cli, tmp_path):
    cli("timings", make_project(tmp_path), "log.csv")
    assert read_csv(tmp_path / "log.csv") == []
    assert (
        (tmp_path / "log.csv")
        .read_text()
        .startswith(
            "sentence_id,annotator,action,started_at,active_seconds,wall_seconds,interrupted,length,"
            "corrections,expected_corrections,predicted_seconds,alpha,beta,gamma,strategy,benefit,roi,"
            "model_version,shown_tags,final_tags,"
        )
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("new work.roi raw.txt", "already exists"),
        ("new p.roi missing.txt", "Cannot read missing.txt"),
        ("new nowhere/p.roi raw.txt", "no folder nowhere"),
        ("new p.roi raw.txt --separator many", "one character"),
        ("new p.roi raw.txt --columns tag,skip", "must be the word"),
        ("new p.roi raw.txt --columns word,colour", "Name the columns"),
        ("new p.roi raw.txt --tagset mine", "no tagset file mine"),
        ("new p.roi raw.txt --format xml", "no format 'xml'"),
        ("new p.roi raw.txt --format conllu", "raw.txt, line 1"),
        ("new p.roi raw.txt --column deprel", "deprel"),
        ("add work.roi raw.txt corpus.conllu", "in the project twice"),
        ("status missing.roi", "Cannot open missing.roi"),
        ("status raw.txt", "not a project"),
        ("export work.roi out.docx", ".conllu or .jsonl"),
        ("export work.roi work.roi --format conllu", "belongs to a project"),
        ("export work.roi nowhere/out.conllu", "Cannot write nowhere"),
        ("export work.roi out.conllu --unconfirmed predict", "no confirmed tags yet"),
        ("timings work.roi work.roi", "written as .csv"),
        ("tag work.roi raw.txt out.conllu", "no confirmed tags yet"),
        ("evaluate tagged.conllu tagged.conllu --column xpos", "Try --column upos"),
        ("evaluate tagged.conllu tagged.conllu --sentences 7", "only 6 tagged sentences"),
        ("exprot work.roi out.conllu", "Did you mean export?"),
        ("missing.roi", "Cannot open missing.roi"),
    ],
)
def test_a_mistake_gets_a_plain_message_and_changes_nothing(cli, tmp_path, command, message):
    make_project(tmp_path, UNTAGGED)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in cli(*command.split(), fails=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_evaluate_scores_tagged_words_only_and_counts_an_unseen_tag_as_wrong(cli, tmp_path):
    write_conllu(tmp_path / "test.conllu", ["the/DET ferry/NOUN left early/NEW", "zzz/NEW"])
    result = json.loads(cli("evaluate", "tagged.conllu", "test.conllu", "--json"))
    assert (result["accuracy"], result["errors"], result["unknown_word_accuracy"]) == (0.5, 2, 0)


@pytest.mark.parametrize(("corpus", "floor"), [("wsj", 0.966), ("en_ewt", 0.948)])
def test_accuracy_on_real_corpora(shared, cli, corpus, floor):
    files = [shared / "corpora" / corpus / f"{part}.conllu" for part in ("train", "test")]
    result = json.loads(cli("evaluate", *files, "--column", "xpos", "--json"))
    assert result["accuracy"] >= floor
    assert result["expected_errors"] == pytest.approx(result["errors"], rel=0.35)


def test_evaluate_draws_its_sentences_by_the_seed(shared, cli):
    files = [shared / "corpora" / "wo_wtb" / f"{part}.conllu" for part in ("train", "dev")]
    first, again, other = (
        json.loads(cli("evaluate", *files, "--sentences", 20, "--seed", seed, "--json"))["accuracy"]
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert 0.6 < first < 0.85


def test_commands_that_need_neither_load_neither_qt_nor_numba(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "annotator_app", "status"]
    done = subprocess.run(
        [*command, make_project(tmp_path)], capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"PySide6", "numba", "nltk"}
