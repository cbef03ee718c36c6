import pytest

from annotator_app.errors import UserError
from tests.support.samples import split

LEGACY = {
    "cp1252": "Déjà l’été, où la mer était très froide.",
    "cp1250": "Żółta łódź płynęła wzdłuż brzegu, a śnieg padał.",
    "cp1254": "Yağmur başladı, küçük gemi kıyıdan ağır ağır uzaklaştı.",
    "iso8859-3": "Ix-xita niżlet fuq il-baħar u l-ġnien ta' ċentru.",
    "gb18030": "渡船在市场开门以前就走了，我们在墙边等着：“有人来吗？”",
    "big5": "渡船在市場開門以前就走了，我們在牆邊等著，沒有人來。",
    "shift-jis": "市場が開く前に船は出ました。私たちは壁のそばで待ちました。",
    "mac-roman": "Die Fähre fuhr früh über den großen See.",
    "cp1251": "Паром ушёл раньше, чем открылся рынок. Мы ждали у стены, но никто не пришёл. "
    "Потом начался дождь, и Мария повела всех домой по старой дороге через холм.",
    "cp1253": "Το πλοίο έφυγε πριν ανοίξει η αγορά. Περιμέναμε δίπλα στον τοίχο, αλλά δεν ήρθε "
    "κανείς. Ύστερα άρχισε η βροχή και η Μαρία μας πήγε στο σπίτι από τον παλιό δρόμο.",
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["żaba śpi", "雨 停 了"])
def test_unicode_is_known_with_or_without_its_mark(read, encoding, text):
    document = read(text.encode(encoding))
    assert (split(document), document.notes) == ([text], [])


@pytest.mark.parametrize(("encoding", "text"), LEGACY.items())
def test_a_legacy_encoding_is_guessed_and_named(read, encoding, text):
    document = read(text.encode(encoding))
    assert split(document) == split(read(text))
    assert f"was read as {document.encoding}, a guess" in document.notes[0]


def test_curly_quotes_alone_are_windows_ones(read):
    assert split(read("It’s “fine”, isn’t it".encode("cp1252"))) == ["It’s “ fine ” , isn’t it"]


def test_the_warning_shows_words_from_however_far_into_the_file(read):
    document = read(("Rain/X " * 50 + "\n").encode() * 1000 + "Où/X déjà/X".encode("cp1252"))
    words = " ".join(document.sentences[-1].words)
    assert f"If “{words}” is wrong, name its encoding" in document.notes[0]


def test_a_named_encoding_is_used_without_a_warning(read):
    document = read("Où est-il".encode("cp1252"), encoding="cp1250")
    assert (split(document), document.notes) == (["Oů est-il"], [])


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"a", "klingon", "no text encoding called 'klingon'"),
        ("déjà\n".encode() + b"\xe9 a", "utf-8", "line 2: this is not utf-8 text"),
        ("déjà vu\nonce ".encode("utf-8-sig") + b"\xe9 a", None, "line 2: this is not utf-8"),
        (b"\x89PNG\r\n\x1a\n\0\0", None, "line 1: this is not utf-8 text"),
    ],
)
def test_what_cannot_be_decoded_is_refused_with_the_cause(read, data, encoding, message):
    with pytest.raises(UserError, match=message):
        read(data, encoding=encoding)
