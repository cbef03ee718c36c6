"""A CoNLL-U export warns of what the UD validator refuses, and the validator is the judge."""

import json

import pytest
from udtools import Validator

from annotator_app.corpus.formats.conllu_validation import Fault
from annotator_app.corpus.reading import read_documents
from annotator_app.errors import UserError
from tests.support.samples import TAGGED, TREEBANK, make_project, write_conllu


def errors(path, level=1):
    state = Validator(lang="ud", level=level, output=None).validate_files([str(path)])
    return {incident.testid for incident in state.error_tracker if incident.is_error()}


@pytest.fixture
def export(cli, tmp_path):
    def export(*sources, options=()):
        (project := tmp_path / "p.roi").unlink(missing_ok=True)
        cli("new", project, *sources, *options)
        cli("export", project, out := tmp_path / "out.conllu")
        return out

    return export


SPOILT = [
    (Fault.NOT_NFC, "\trow", "\tro\u0301w"),
    (Fault.NOT_NFC, "First", "Fi\u0301rst"),
    (Fault.REPLACEMENT, "\trow", "\tr\ufffdw"),
    (Fault.DOUBLE_SPACE, "\trow", "\tr  ow"),
    (Fault.DOUBLE_SPACE, "Gloss=can", "Gloss=c \xa0an"),
    (Fault.OUTER_SPACE, "\trow", "\trow\xa0"),
    (Fault.OUTER_SPACE, "Gloss=can", "Gloss=can "),
    (Fault.INNER_SPACE, "\tcan't", "\tcan 't"),
    (Fault.INNER_SPACE, "\taux", "\ta ux"),
    (Fault.EMPTY_COLUMN, "Gloss=can", ""),
    (Fault.BYTE_ORDER_MARK, "# newdoc", "\ufeff# newdoc"),
    (Fault.CARRIAGE_RETURN, "\n", "\r\n"),
    (Fault.BLANK_LINES, "\n\n", "\n\n\n"),
    (Fault.BLANK_LINES, "\n\n", "\n \n"),
    (Fault.BLANK_LINES, "4:punct\t_\n\n# sent_id = b", "4:punct\t_\n\n# sent_id = b\n"),
    (Fault.COMMENT, "4\trow", "# late\n4\trow"),
    *((Fault.NUMBERING, "2-3\t", f"{odd}\t") for odd in ("1-3", "3-2", "2-9", "02-3")),
    *((Fault.NUMBERING, "7.1\t", f"{odd}\t") for odd in ("7.2", "6.1")),
]


@pytest.mark.parametrize(("fault", "old", "new"), SPOILT)
def test_each_fault_is_named_and_left_as_it_is(cli, export, tmp_path, fault, old, new):
    (source := tmp_path / "a.conllu").write_bytes(TREEBANK.replace(old, new).encode())
    out = export(source)
    assert errors(out)
    assert [each for each in Fault if each in cli.stderr] == [fault]
    assert out.read_bytes() == source.read_bytes()


def test_only_the_last_file_can_lack_its_empty_line(cli, export, tmp_path):
    (cut := tmp_path / "cut.conllu").write_text(TREEBANK[:-1])
    whole = write_conllu(tmp_path / "whole.conllu", TAGGED)
    assert (errors(export(cut, whole)), cli.stderr) == (set(), "")
    assert errors(export(whole, cut)) == {"missing-empty-line"}
    assert f"{Fault.BLANK_LINES} (1 sentence, first in b)" in cli.stderr


def test_conllu_plus_is_no_conllu_to_the_validator(cli, export, tmp_path):
    (plus := tmp_path / "a.conllup").write_text("# global.columns = ID FORM UPOS\n1\tgo\tX\n\n")
    assert errors(export(plus)) == {"number-of-columns"}
    assert Fault.COLUMNS in cli.stderr


def test_the_warning_agrees_with_the_validator_on_its_own_cases(cli, export, shared):
    verdicts = []
    for path in sorted((shared / "corpora" / "conllu-cases").glob("*/*.conllu")):
        try:
            read_documents([path], "conllu")
        except UserError:
            continue
        verdicts.append(bool(errors(export(path, options=["--format=conllu"]))))
        assert ("fails level 1" in cli.stderr) == verdicts[-1], path.name
    assert set(verdicts) == {True, False}


def test_a_treebank_stays_at_level_2_and_other_text_meets_level_1(cli, export, tmp_path):
    (source := tmp_path / "a.conllu").write_text(TREEBANK.split("\n\n")[1] + "\n\n")
    assert (errors(export(source), level=2), cli.stderr) == (set(), "")
    (prose := tmp_path / "a.txt").write_text("The ferry  was late, again. Nobody minded.\n")
    assert (errors(out := export(prose)), cli.stderr) == (set(), "")
    assert errors(out, level=2)


def test_tags_that_are_not_universal_are_named_wherever_conllu_is_written(cli, tmp_path):
    project = make_project(tmp_path, ["rain/N falls/V rain/N ./PUNCT"], "confirmed")
    for command in (
        ["export", project, tmp_path / "out.conllu"],
        ["export", project, tmp_path / "out", "--per-file"],
        ["tag", project, tmp_path / "corpus.conllu", tmp_path / "tagged.conllu"],
    ):
        cli(*command)
        assert "not universal, which the UD validator refuses: N (2), V (1). " in cli.stderr
    assert "--column xpos --existing-tags confirmed" in cli.stderr
    cli("export", project, moved := tmp_path / "out.jsonl")
    assert not cli.stderr
    cli("new", again := tmp_path / "x.roi", moved, "--column=xpos", "--existing-tags=confirmed")
    cli("export", again, out := tmp_path / "x.conllu")
    assert not cli.stderr
    assert read_documents([out])[0].sentences[0].xpos == ("N", "V", "N", "PUNCT")
    assert json.loads(cli("status", again, "--json", "--quick"))["confirmed"] == 1
