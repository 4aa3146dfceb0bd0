"""What is said, for model-labelled samples of each kind and for generated text."""

import unicodedata
from pathlib import Path

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from bytenorm.spoken.packs import LANGUAGES, load_pack
from bytenorm.spoken.speaker import Speaker, speak
from bytenorm.text.edits import apply_edits

ROWS = Path(__file__).with_name("readings.tsv").read_text("utf-8").splitlines()
REPORTED = Path(__file__).with_name("reported.tsv").read_text("utf-8").splitlines()[1:]
SPEAKERS = {language: Speaker(language, lexical=False) for language in LANGUAGES}
PIECES = [
    *"0123456789.,:/-–+%$€°~^()'_@<= \0\ud800½²①٣Ⅻ５",
    *"<b> </b> &amp; &#53; {a} ** ` [ ](a) / P. SD".split(),
    *"12 00 000 2024 31 k tr h g m km kg ta ga mln XX I A x e p .com ngày tháng 年 月 万 yil".split(),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=14).map("".join)

every_language = pytest.mark.parametrize("language", LANGUAGES)
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


@pytest.mark.parametrize("row", ROWS)
def test_each_kind_is_read_rightly_in_nfc_or_nfd(row):
    language, written, readings = row.split("\t")
    said = SPEAKERS[language](written)
    assert said in readings.split("|")
    assert SPEAKERS[language](unicodedata.normalize("NFD", written)) == said


@pytest.mark.parametrize("row", REPORTED)
def test_what_users_of_speech_systems_report_is_read_rightly(row):
    _, language, written, readings = row.split("\t")
    assert SPEAKERS[language](written) in readings.split("|")


def test_the_normalizer_leaves_a_bank_message_to_its_cues():
    assert speak("GD: -50,000VND. SD: 500,000VND") == (
        "giao dịch: trừ năm mươi nghìn đồng. số dư: năm trăm nghìn đồng"
    )


def test_the_southern_style_changes_only_our_words():
    text = "nghìn lẻ 1.224.105"
    assert speak(text, lexical=False) == (
        "nghìn lẻ một triệu hai trăm hai mươi tư nghìn một trăm linh năm"
    )
    assert speak(text, style="southern", lexical=False) == (
        "nghìn lẻ một triệu hai trăm hai mươi bốn ngàn một trăm lẻ năm"
    )


@every_language
@seeded
@given(TEXTS)
def test_no_digit_is_left_and_edits_replay(language, text):
    speaker = SPEAKERS[language]
    edits = speaker.explain(text)
    said = apply_edits(text, edits)
    assert said == speaker(text)
    assert not regex.search(r"(?![〇〡-〺])\p{N}", said)
    assert all(0 <= edit.confidence <= 1 for edit in edits)


@every_language
@seeded
@given(st.integers(0, 10**9), st.text("0123456789", min_size=1, max_size=8), st.data())
def test_no_sign_unit_or_decimal_place_is_dropped(language, whole, places, data):
    speaker, mark = SPEAKERS[language], "." if language == "zh" else ","
    unit = data.draw(st.sampled_from(["%", "kg", "km", "°C", "ml", "€"]))
    number = f"{whole}{mark}{places}"
    variants = [f"-{number}{unit}", f"{number}{unit}", f"-{number}", f"-{number}0{unit}"]
    assert len(set(speaker(variants))) == len(variants)
    assert load_pack(language).units[unit] in speaker(variants[0])


@every_language
def test_different_numbers_have_different_names(language):
    numbers = {a * 10**p + b for a in (1, 2, 10, 15, 104) for p in range(19) for b in (0, 1, 10)}
    numbers |= set(range(1100))
    assert len(set(map(load_pack(language).cardinal, numbers))) == len(numbers)


@every_language
def test_text_with_nothing_to_read_is_unchanged(language):
    texts = ["", " \r\n", "a\0b\ud800", "Привет, мир", "سلام", "hôm nay 😀", "你好。", "gʻoya"]
    assert SPEAKERS[language](texts) == texts


@every_language
def test_a_very_long_number_is_read_digit_by_digit(language):
    seven = load_pack(language).digit_words[7]
    assert SPEAKERS[language]("7" * 100_000).replace(" ", "") == seven * 100_000
