"""Token repair in CoNLL-U, checked by worked examples and by the UD validator."""

import random
from collections import Counter

import conllu
import pytest
from udtools import Validator

from annotator_app.corpus import repair
from annotator_app.corpus.formats.conllu_tree import Tree
from annotator_app.corpus.reading import read_documents
from annotator_app.errors import UserError
from annotator_app.project.records import Action
from tests.support.samples import TREEBANK, treebank

FIRST, SECOND = (part + "\n\n" for part in TREEBANK.strip().split("\n\n"))
NUMBERED = "# global.columns = ID FORM UPOS MWE\n1\tgo\tX\t1:VPC\n2\ton\tX\t1\n\n"


def faults(path):
    state = Validator(lang="ud", level=2, output=None).validate_files([str(path)])
    return Counter(incident.testid for incident in state.error_tracker if incident.is_error())


def columns(source, *names):
    (sentence,) = conllu.parse(source)
    return [
        " ".join(str(row[name]) for name in names) for row in sentence if type(row["id"]) is int
    ]


def test_a_split_word_renumbers_heads_ranges_empty_nodes_and_links():
    assert repair.split_word(FIRST, 0, 1) == treebank("""
        # newdoc id = d
        # sent_id = a
        # text = We can't row, they sail.
        # text_en = First.
        1 W PRON 5 nsubj 5:nsubj SpaceAfter=No
        2 e PRON 1 dep 1:dep
        3-4 can't _ _ _
        3 ca AUX 5 aux 5:aux Gloss=can
        4 n't PART 5 advmod 5:advmod Gloss=not
        5 row VERB 0 root 0:root SpaceAfter=No
        6 , PUNCT 8 punct 8:punct
        7 they PRON 8 nsubj 8:nsubj|8.1:nsubj
        8 sail VERB 5 parataxis 5:parataxis SpaceAfter=No
        8.1 go VERB _ _ 8:conj CopyOf=8
        9 . PUNCT 5 punct 5:punct
    """)


def test_a_word_can_become_a_multiword_token_and_a_word_again():
    split = repair.split_word(SECOND, 3, 4, as_multiword=True)
    assert "4-5\twaits\t" in split
    assert columns(split, "form", "misc")[3:5] == ["wait None", "s None"]
    assert repair.merge_words(split, 3, repair.merged_form(split, 3)) == (SECOND, 3)


def test_merged_words_keep_the_annotation_of_their_head():
    assert repair.merged_form(SECOND, 1) == "sea side"
    merged, kept = repair.merge_words(SECOND, 1, "seaside")
    assert (kept, conllu.parse(merged)[0].metadata["text"]) == (2, "The seaside waits.")
    assert columns(merged, "form", "head", "deprel")[:2] == ["The 2 det", "seaside 3 nsubj"]
    assert "Gloss=can.not" in repair.merge_words(FIRST, 1, "can't")[0]


def test_sentences_split_and_join_with_one_root_each():
    front, back = repair.split_sentence(FIRST, 5, "a-2")
    assert columns(front, "head", "deprel")[-2:] == ["0 root", "4 punct"]
    assert columns(back, "form", "head") == ["they 2", "sail 0", ". 2"]
    assert conllu.parse(back)[0].metadata == {"sent_id": "a-2", "text": "they sail."}
    joined = repair.join_sentences(FIRST, SECOND)
    assert conllu.parse(joined)[0].metadata == {
        "newdoc id": "d",
        "sent_id": "a",
        "text": "We can't row, they sail. The sea side waits.",
        "text_en": "First. Second.",
    }
    assert columns(joined, "form", "head", "deprel")[-2] == "waits 4 parataxis"


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (
            lambda: repair.merge_words(FIRST, 0, "x"),
            "Only one of “We” and “ca” is in the multiword",
        ),
        (lambda: repair.merge_words(FIRST, 7, "x"), "last word"),
        (lambda: repair.split_sentence(FIRST, 2, "n"), "middle of the multiword token"),
        (lambda: repair.split_sentence(FIRST, 3, "n"), "“We” and “ca” would both be left"),
        (lambda: repair.split_sentence(FIRST, 0, "n"), "Move to the word"),
        (lambda: repair.join_sentences(SECOND, FIRST), "another document"),
        (lambda: repair.split_word(FIRST, 0, 2), "between two characters"),
        (lambda: repair.edit_word(SECOND, 4, "\u0301"), "begin with an accent"),
        (lambda: repair.join_sentences(NUMBERED, NUMBERED), "numbered in MWE"),
        (lambda: repair.edit_word(FIRST, 0, " "), "cannot be empty"),
        (lambda: repair.edit_word(FIRST, 0, "a\tb"), "cannot hold a tab"),
        (lambda: repair.edit_word(FIRST, 1, "ca", "can not"), "cannot hold a space"),
        (lambda: repair.edit_word(FIRST.replace("\t4\tnsubj", "\t44\tnsubj"), 0, "I"), "word 44"),
    ],
)
def test_what_would_not_stay_valid_is_refused_with_the_reason(attempt, reason):
    with pytest.raises(UserError, match=reason):
        attempt()


def test_line_ends_a_byte_order_mark_and_spacing_known_only_from_the_text_are_kept():
    source = "\ufeff" + SECOND.replace("SpaceAfter=No", "_").replace("\n", "\r\n")
    assert repair.edit_word(source, 1, "lake") == source.replace("sea", "lake")


def test_a_comment_padded_with_spaces_is_read_at_once():
    padding = " " * 20_000  # A pattern that backtracks over these would take hours.
    tree = Tree.parse(f"#{padding}draft\n#{padding}by{padding}={padding}a = b\n{SECOND}")
    assert list(tree.all_metadata())[:2] == [("by", "a = b"), ("sent_id", "b")]


def test_a_comment_after_the_last_word_is_whole_after_a_join():
    comment = "# one\u2028two\n"
    assert comment in repair.join_sentences(FIRST + comment, SECOND)


def test_other_columns_are_kept_in_both_parts():
    source = "# global.columns = ID FORM UPOS MWE\n1\tab\tX\t*\n2\tc\tX\t*\n\n"
    header = source.partition("\n")[0]
    assert repair.split_sentence(repair.split_word(source, 0, 1), 2, "n") == (
        f"{header}\n1\ta\tX\t*\n2\tb\tX\t_\n\n",
        f"{header}\n1\tc\tX\t*\n\n",
    )


def test_the_validator_would_notice_a_bad_repair(tmp_path):
    (path := tmp_path / "a.conllu").write_text(TREEBANK)
    assert not faults(path)
    path.write_text(TREEBANK.replace("\tsea\t", "\tlake\t"))
    assert "text-form-mismatch" in faults(path)


@pytest.mark.parametrize("name", ["en_ewt", "hbo_ptnk", "vi_vtb", "wo_wtb", "zh_gsdsimp"])
def test_random_repairs_of_a_treebank_leave_it_valid(shared, make_desk, tmp_path, name):
    (document,) = read_documents([shared / "corpora" / name / "train.conllu"])
    source, draw, done = tmp_path / "part.conllu", random.Random(0), Counter()
    for sentence in document.sentences[:500]:
        assert Tree.linked(sentence.conllu).write() == sentence.conllu
    source.write_text("".join(s.conllu for s in document.sentences[:40]), "utf-8")
    desk = make_desk(source)
    session = desk.session
    repairs = {
        "edit": lambda: session.repairs.edit_word(draw.choice(["e\u0301", "a b", "_"])),
        "split": lambda: session.repairs.split_word(1, as_multiword=draw.random() < 0.3),
        "merge": lambda: session.repairs.merge_words(
            repair.merged_form(desk.current.sentence.conllu, desk.current.cursor)
        ),
        "split sentence": session.repairs.split_sentence,
        "join": session.repairs.join_sentences,
    }
    for kind in draw.choices(list(repairs), [1, 2, 3, 5, 1], k=100):
        session.review(draw.choice(desk.loop.sentence_ids))
        desk.current.cursor = draw.randrange(len(desk.current))
        try:
            repairs[kind]()
        except UserError:
            continue
        done[kind] += 1
    assert done.keys() == repairs.keys()
    desk.conllu()
    assert faults(tmp_path / "out.conllu").keys() <= faults(source).keys()
    while session.history.replay(Action.UNDO):
        pass
    assert desk.conllu() == source.read_bytes()
