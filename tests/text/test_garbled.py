import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import damage
from bytenorm import apply_edits
from bytenorm.text.composed import Composed
from bytenorm.text.garbled import viqr
from bytenorm.text.garbled.fonts import TCVN3, VNI
from bytenorm.text.profile import Profile
from bytenorm.text.syllables import LETTERS

REPORTED = Path(__file__).with_name("reported.tsv").read_text("utf-8").splitlines()[1:]
SENTENCE = "Tôi ko biết đường đến nhà hàng, mẹ ạ."
PIECES = r"""khÃ´ng Ä‘c Ã á» C«ng ®i cæ Tieáng to^i ddi la` \. &ocirc; &#769; &amp; kh ng e ko s?n
<b> ** [ ](/k) " ( . ?""".split()
TEXTS = st.lists(st.sampled_from([*PIECES, *" " * 8, "\n", "\u0301", "\0"]), max_size=12).map(
    "".join
)


def repaired(text, profile=None):
    return apply_edits(text, Composed(text, profile or Profile()).restate([]))


@pytest.mark.parametrize("row", REPORTED, ids=lambda row: row.split("\t")[0])
def test_reported_cases(normalizer, row):
    _, typed, right = row.split("\t")
    assert normalizer(typed) in right.split("|")
    assert normalizer(unicodedata.normalize("NFD", typed)) in right.split("|")


@pytest.mark.parametrize("kind", damage.REPAIRABLE)
def test_repaired_words_are_then_normalized(normalizer, kind):
    typed = damage.REPAIRABLE[kind](SENTENCE)
    edits = normalizer.explain(typed)
    assert apply_edits(typed, edits) == SENTENCE.replace("ko", "không")
    assert {edit.kind for edit in edits if edit.original != "ko"} == {"characters"}


@pytest.mark.parametrize("kind", damage.REPAIRABLE)
def test_skipping_characters_and_restoring_leave_garbled_words_as_typed(normalizer, kind):
    typed = unicodedata.normalize("NFC", damage.REPAIRABLE[kind](SENTENCE))
    assert normalizer.with_options(skip=["characters"])(typed) == typed.replace("ko", "không")
    assert normalizer.restore_diacritics(typed) == typed


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("r&atildei r&#7897;ng, me&#x323;", "rãi rộng, mẹ"),
        ("khÃƒÂ´ng cÃƒÂ³ ðŸ˜‚", "không có 😂"),
        ("nhÃ  hÃ ng vÃ anh áº¡", "nhà hàng và anh ạ"),
        ("nhiá»u ngÆ°á»i Ä‘i má»i", "nhiều người đi má»i"),
        ("â€œÄ‘iâ€.", "“đi”."),
        ("đã sửa khÃ´ng được", "đã sửa không được"),
        ("QuyÕt ®Þnh cña Bé tr\xadëng, H§ND", "Quyết định của Bộ trưởng, HĐND"),
        ("CéNG HßA X· HéI CHñ NGHÜA", "CỘNG HÒA XÃ HỘI CHỦ NGHĨA"),
        ("b- ng-êi d©n ®-îc nh-ng", "b- người dân được nhưng"),
        ("ë ®©y cã «ng Müller.", "Ở đây có ông Müller."),
        ("Gửi C«ng ty cæ phÇn có tên", "Gửi Công ty cổ phần có tên"),
        ("Coäng hoøa xaõ hoäi chuû nghóa", "Cộng hòa xã hội chủ nghĩa"),
        ("TRÖÔØNG ÑAÏI HOÏC Ñaø Naüng", "TRƯỜNG ĐẠI HỌC Đà Nẵng"),
        ("Vie^.t Nam dda^'t nu+o+'c", "Việt Nam đất nước"),
        ("Chi. Lan o+? Ha` No^.i ddi. Sao ca^.u ddi?", "Chị Lan ở Hà Nội đi. Sao cậu đi?"),
        (r"To^i la` ba\. Ai ddi\?", "Tôi là ba. Ai đi?"),
        ("Vie.^t Nam", "Việt Nam"),
        ('<a title="C«ng">C«ng ty</a>', '<a title="C«ng">Công ty</a>'),
        ("tôi có\nt«i cã", "tôi có\ntôi có"),
    ],
)
def test_repairs(typed, expected):
    assert repaired(typed) == expected


@pytest.mark.parametrize(
    "text",
    [
        "&lt;b&gt; &amp; &quot; &#39; &#60;&#97;&#62; &amp;ocirc; &nbsp; &ko; &#99999999;",
        '<a href="?a=1&eth;" title="kh&ocirc;ng"> `kh&ocirc;ng`',
        "Tôi ĐÃ… về “XÃ” quá…” rồi «nhé»",
        "Où est mon père ? Noël à la forêt, ça plaît.",
        "Það er gott að sjá þig, hvað segir þú?",
        "Jeg må gå nå",
        "Señor Muñoz, ¿cómo está? Schön, süß.",
        "Tổng thống Seán Kelly ở Khánh Hoà",
        "m×n, 5 µm",
        "ma trận m×n, 5 µm, a^n + b^n và ta(n)",
        "x^2 + y^2 = a^n",
        "I'm sure he's there, e' la` che puo` andare perche' no",
        "di an com.toi di nha~ sao?e",
    ],
)
def test_what_is_not_plainly_garbled_stays(text):
    assert repaired(text) == text


@pytest.mark.parametrize("encode", [TCVN3.encode, VNI.encode, viqr.encode])
def test_every_letter_comes_back(encode):
    words = [
        f"h{letter}n" for letter in LETTERS if letter not in "đyỳýỷỹỵ" and not letter.isascii()
    ]
    text = "người " + " ".join(word.replace("hă", "ngă") for word in words) + " kỳ ký kỷ kỹ kỵ đến"
    assert repaired(encode(text)) == text


def test_only_vietnamese_has_legacy_encodings():
    text = "caf&eacute;\nfÃ¤hige\nC«ng ty cæ phÇn\nto^i"
    assert repaired(text, Profile(syllables=False)) == "café\nfähige\nC«ng ty cæ phÇn\nto^i"


def test_only_teen_code_changes_in_a_line_that_lost_letters(normalizer):
    assert normalizer("s?n ph?m ko t?t, có th? ban\nđc ko?") == (
        "s?n ph?m không t?t, có th? ban\nđược không?"
    )


@pytest.fixture(scope="module", params=[{}, {"tidy": True}, {"skip": ["characters"], "tidy": True}])
def with_options(normalizer, request):
    return normalizer.with_options(**request.param)


@given(TEXTS)
def test_edits_to_garbled_text_replay_to_nfc(with_options, text):
    edits = with_options.explain(text)
    output = apply_edits(text, edits)
    assert unicodedata.is_normalized("NFC", output)
    assert all(edit.original != edit.replacement for edit in edits)
    assert all(output.count(sign) == text.count(sign) for sign in '<>*[]"\n\0')


def test_plain_text_does_not_need_ftfy(normalizer, monkeypatch):
    monkeypatch.setitem(sys.modules, "ftfy", None)  # importing it now fails
    assert normalizer("ĐÃ… xong, vui quá…” mà ko đi") == "ĐÃ… xong, vui quá…” mà không đi"


@pytest.fixture(scope="module")
def held_out(data, normalizer):
    return damage.held_out(normalizer)


@pytest.mark.parametrize("kind", damage.KINDS)
def test_damaged_held_out_sentences(held_out, normalizer, kind):
    found = damage.outcomes(kind, held_out, normalizer)
    sound, exact = damage.shares(found)
    assert sound >= 99
    if kind == "TCVN3":  # which loses some letters for good
        assert exact >= 90 and damage.shares(damage.held_by_tcvn3(found))[1] >= 95
    elif kind in damage.REPAIRABLE:
        assert exact >= 95
