"""Columns, CSV and workbooks, as people really have them."""

import datetime
import io
import re
import zipfile

import openpyxl
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from annotator_app.corpus.formats.read_options import parse_roles
from annotator_app.corpus.layers import Layer
from annotator_app.errors import UserError
from tests.support.samples import split, tagged, untagged

EXPECTED = ["rain/NOUN ,/PUNCT falls/VERB", "we/PRON left/VERB"]
TSV = "rain\tNOUN\n,\tPUNCT\nfalls\tVERB\n\nwe\tPRON\nleft\tVERB\n"
CSV = 'sentence,word,tag\n1,rain,NOUN\n1,",",PUNCT\n1,falls,VERB\n2,we,PRON\n2,left,VERB\n'
ROWS = [["Word", "POS"], *(line.split("\t") for line in TSV.splitlines())]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Sheet {number}")
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    "text",
    [
        TSV,
        TSV.replace("\n", "\r"),
        TSV.replace("\n", "\r\r\n"),
        TSV.replace("\t", " "),
        TSV.replace("\t", ";").replace("\n\n", "\n;\n"),
        TSV.replace(",", '","'),
        f"```tsv\n{TSV}```\n",
        f"Field notes\n\n{TSV}",
        f"Wort\tWortklasse\n{TSV}",
        f"Baat\tXeet\n{TSV}",
        "NOUN\train\nPUNCT\t,\nVERB\tfalls\n\nPRON\twe\nVERB\tleft\n",
        "1\train\tNOUN\n2\t,\tPUNCT\n3\tfalls\tVERB\n1\twe\tPRON\n2\tleft\tVERB\n",
        "rain\train\tNOUN\n,\t,\tPUNCT\nfalls\tfall\tVERB\n\nwe\twe\tPRON\nleft\tleave\tVERB\n",
        "-DOCSTART- X O\n\nrain NOUN B\n, PUNCT O\nfalls VERB O\n\nwe PRON B\nleft VERB O\n",
        "# global.columns = FORM UPOS\n" + TSV,
        '<text id="a b">\n<s>\n' + TSV.replace("\n\n", "\n</s>\n<s>\n") + "</s>\n</text>\n",
        f"POS tagged text\nword\ttag\n{TSV}",
        "Notes on word and tag\n\n" + TSV.replace("\t", " "),
        "0\train\tNOUN\n1\t,\tPUNCT\n2\tfalls\tVERB\n\n0\twe\tPRON\n1\tleft\tVERB\n",
        "1-1\train\tNOUN\n1-2\t,\tPUNCT\n1-3\tfalls\tVERB\n\n2-1\twe\tPRON\n2-2\tleft\tVERB\n",
        "s1\train\tNOUN\ns1\t,\tPUNCT\ns1\tfalls\tVERB\ns2\twe\tPRON\ns2\tleft\tVERB\n",
        "Text\tWord\tLabel\tPOS\n" + re.sub(r"(?m)^(\S+)\t", r"a\t\1\tb\t", TSV),
        CSV,
        CSV.replace("sentence", "ID"),
        "Word, tag and lemma list\n\n" + CSV,
        CSV + CSV.partition("1")[0],
        CSV.partition("\n")[2],
        "sep=,\n" + CSV,
        "Notes, trip two,,\nMade,today,\n,,\n" + CSV.replace("1,falls", ",,\n1,falls"),
        CSV.replace("\n1,", "\n1, ").replace("tag", " Part of speech "),
        CSV.replace('1,",",', ',",",').replace("1,falls", ",falls"),
        CSV.replace("NOUN", 'NOUN,"two\nlines"').replace("tag", "tag,note"),
        'tag;word;sentence;\nNOUN;rain;a;\nPUNCT;,;a;\nVERB;falls;a;\n"PRON";we;b;\nVERB;left;b;',
    ],
)
def test_one_table_in_many_forms(read, text, name):
    assert tagged(read(text, name)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"\tX\n"so\tX\nsaid"\tX\n"\tX\n', ['"/X "so/X said"/X "/X']),
        ('"so"\tX\nsaid\tX\n', ['"so"/X said/X']),
        ('""""\tX\nsaid\tX\n', ['"/X said/X']),
        ('",X\nso,X\n",X\n', ['"/X so/X "/X']),
        ("word\tNOUN\ntag\tNOUN\n", ["word/NOUN tag/NOUN"]),
        ("<b>\tX\n#\tX\n'=a\tX\n", ["<b>/X #/X '=a/X"]),
        ("1\tNUM\n2\tNUM\n3\tNUM\n", ["1/NUM 2/NUM 3/NUM"]),
        ("New York\tPROPN\nis\t_\nfar\noff\tADV\n", ["New York/PROPN is far off/ADV"]),
        ("a\tadv\nb\tADV\nc\tSÉ\nd\tSE\u0301\n", ["a/adv b/ADV c/SÉ d/SÉ"]),
        ("Word\tGloss\nxale\tchild\nbi\tthe\n", ["xale bi"]),
        ("the\t1200\nof\t800\n", ["the of"]),
        ("word\ttag\n1\ta\tX\n2\tb\tX\n", ["a/X b/X"]),
        ("rosam\t_\tn-s\nvidet\t_\tv3s\n", ["rosam/n-s videt/v3s"]),
        ("word\nrain\nfalls\n", ["rain falls"]),
    ],
)
def test_words_that_could_be_taken_for_something_else(read, text, expected):
    assert tagged(read(text, "a.tsv")) == expected


@pytest.mark.parametrize("separator", [" ", ",", "/"])
@pytest.mark.parametrize("n_tagged", [2, 8])
def test_a_list_of_words_with_odd_tags_on_some(read, separator, n_tagged):
    sentences = [f"rosam{n}/n-s---f{n}- videt{n}/v{n}spia--- ./u--------" for n in range(8)]
    sentences[n_tagged:] = map(untagged, sentences[n_tagged:])
    text = "\n\n".join(
        sentence.replace(" ", "\n").replace("/", separator) for sentence in sentences
    )
    assert tagged(read(text)) == sentences


def test_treetagger_output_is_split_at_punctuation_and_keeps_its_lemmas(read):
    document = read("Rains\tNNS\train\n.\tSENT\t.\n”\t''\t”\nWe\tPP\twe\nleft\tVVD\tleave\n")
    assert split(document) == ["Rains . ”", "We left"]
    assert "split at punctuation" in document.notes[0]
    assert "\tleft\tleave\tVVD\t" in document.sentences[1].conllu


def test_vertical_markup_gives_ids_and_spacing(read):
    (sentence,) = read('<s id="one">\nrain\tN\n<g/>\n.\tP\n</s>\n', "a.vrt").sentences
    assert (sentence.name, "# text = rain.\n" in sentence.conllu) == ("one", True)


def test_named_tag_columns_go_to_their_own_places_and_others_to_the_chosen_one(read):
    (both,) = read("form\txpos\tupos\nrain\tNN\tNOUN\n").sentences
    assert (both.upos, both.xpos) == (("NOUN",), ("NN",))
    (one,) = read("rain\tNN\n", column=Layer.XPOS).sentences
    assert (one.upos, one.xpos) == ((None,), ("NN",))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (f"Field notes\n\n{TSV}", "1 row above the table, left out: “Field notes”"),
        (f"Baat\tXeet\n{TSV}", "taken for a header"),
        (f"Values\n{TSV}", "was taken for a word and not a title"),
        (CSV + "2,a,X\n2,a,X\nn/a,b,X", "“n/a” among its sentence numbers, in line 9"),
        ("sentence,word\n2,a\n1,b\n2,c\n1,d\n", "seems to have been sorted"),
        ("word,note,tag\npluie,rain,N\n", "not imported: 2 (“note”)"),
    ],
)
def test_whatever_is_guessed_or_left_out_is_said(read, text, note):
    assert note in " ".join(read(text).notes)


def test_what_is_detected_is_reported_and_can_be_overridden(read):
    text = "word;tag\na;b\nc;d\n"
    options = read(text).options
    assert (options.separator, options.header, options.roles) == (";", True, ("word", "tag"))
    assert tagged(read(text, header=False)) == ["word/tag a/b c/d"]
    assert tagged(read(text, roles=parse_roles("tag, word"))) == ["b/a d/c"]
    assert tagged(read("x:y\na:b\n", "a.tsv", separator=":", header=True)) == ["a/b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV.replace('","', ","), "line 3: this row has 4 cells where others have 3"),
        (CSV.replace("rain", ""), "line 2: the word is empty"),
        (CSV.replace("we", '"we'), "line 5: a quoted cell does not end"),
        (CSV.replace("we", '"w\ne"'), "line 5: a word cannot hold a tab or a line break"),
        (CSV.replace("PRON", "a b"), "line 5: a tag cannot hold spaces"),
        (TSV.replace("left\t", "left "), "line 6: a space stands for the separator"),
        (TSV.replace("falls", '"fa\nlls"'), "line 3: a word cannot hold"),
        ("sentence,tag\n1,X\n", "line 2: no column holds the words"),
        ("id,text\n1,It rained all day.\n", "line 2: rows hold whole sentences"),
        ("word,tag\n", "holds no sentences"),
    ],
)
def test_a_bad_table_is_refused_by_line(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text, "a.csv")


@pytest.mark.parametrize(
    "sheets",
    [
        [ROWS],
        [ROWS[1:]],
        [[["Read me first"]], ROWS, [["ID", "Tag", "Meaning"], [1, "X", "other"]]],
        [ROWS[:4], [ROWS[0], *ROWS[5:]]],
        [[[], *([None, *row] for row in ROWS)]],
    ],
)
def test_a_workbook_in_many_forms(read, sheets):
    assert tagged(read(workbook(*sheets), "any name")) == EXPECTED


def test_numbers_in_a_workbook_are_words(read):
    assert split(read(workbook([ROWS[0], [7, "NUM"], [2.5, "NUM"], ["007", "NUM"]]))) == [
        "7 2.5 007"
    ]


@pytest.mark.parametrize("value", [datetime.date(2026, 3, 4), True, "#NAME?"])
def test_a_word_that_the_spreadsheet_has_changed_is_refused(read, value):
    assert tagged(read(workbook([ROWS[0], ["a", "X", value]]))) == ["a/X"]
    with pytest.raises(UserError, match="line 2: the word has become"):
        read(workbook([ROWS[0], [value, "X"]]))


def test_a_damaged_workbook_is_called_so(read):
    with pytest.raises(UserError, match="is damaged"):
        read(workbook(ROWS)[:-300], "a.xlsx")


def with_parts(cells, strings="", prolog=""):
    """A workbook with this XML for the cells of its second row, and for its shared strings."""
    namespace = f'xmlns="{SHEET_MAIN_NS}"'
    listed = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    with (
        zipfile.ZipFile(io.BytesIO(workbook([ROWS[0]]))) as old,
        zipfile.ZipFile(data := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            text = old.read(name).decode().replace("</Types>", listed)
            if name.endswith("sheet2.xml"):
                text = prolog + text.replace("</sheetData>", f"<row>{cells}</row></sheetData>")
            new.writestr(name, text)
        new.writestr("xl/strings.xml", f"<sst {namespace}>{strings}</sst>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("cells", "strings", "word"),
    [
        ('<c t="s"><v>1</v></c>', "<si><t>a</t></si><si><t>b</t></si>", "b"),
        ('<c t="s"><v>0</v></c>', "<si><r><t>ra</t></r><r><rPr/><t>in</t></r></si>", "rain"),
        ('<c t="s"><v>0</v></c>', "<si><t>雨</t><rPh><t>あめ</t></rPh></si>", "雨"),
        ('<c t="s"><v>0</v></c>', "<si><t>_x005F_x0041_</t></si>", "_x0041_"),
        ('<c t="str"><f>LOWER(C2)</f><v>rain</v></c>', "", "rain"),
        ('<c r="A2"><v>1E3</v></c><c r="XFD2"><v>1</v></c>', "", "1000"),
    ],
)
def test_cells_as_spreadsheets_store_them(read, cells, strings, word):
    assert split(read(with_parts(cells, strings))) == [word]


def test_a_workbook_that_declares_entities_is_refused(read):
    cells = '<c t="inlineStr"><is><t>&a;</t></is></c>'
    with pytest.raises(UserError, match="EntitiesForbidden"):
        read(with_parts(cells, prolog='<!DOCTYPE worksheet [<!ENTITY a "rain">]>'))


@pytest.mark.parametrize(
    ("number_format", "shown"), [("0%", "46085"), ("000000", "46085"), ("d-mmm", "2026-03-04")]
)
def test_a_number_that_is_shown_as_something_else_is_refused(read, number_format, shown):
    book = openpyxl.Workbook()
    book.active.append(ROWS[0])
    book.active.cell(5, 1, 46085).number_format = number_format
    book.save(data := io.BytesIO())
    with pytest.raises(UserError, match=rf"line 5: the word has become .* \({shown}"):
        read(data.getvalue())
