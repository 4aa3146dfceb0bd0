"""Markup is not read aloud, and no word that a reader would see is lost."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bytenorm.spoken.packs import LANGUAGES
from bytenorm.spoken.speaker import Speaker
from bytenorm.text.edits import apply_edits

SPEAKER = Speaker(lexical=False)
WRAPPERS = [
    '<p class="a1" style="width:50%">{}</p>',
    "<!-- 5 --><div>{}</div><script>a = 1;</script>",
    "[{}](https://a.vn/1?b=2)",
    "[url=http://a.vn/1]{}[/url]",
    "&lt;b&gt;{}&lt;/b&gt;",
    "`{}`",
]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("gi&aacute; <b>150</b>k<br>5&nbsp;kg", "giá một trăm năm mươi nghìn năm ki lô gam"),
        ("bé &lt;5 tuổi &amp;amp; mẹ", "bé nhỏ hơn năm tuổi và mẹ"),
        (r"s\u1ed1 2\nHết", "số hai Hết"),
        ("## Mục 2\n**rất** hay, ![ảnh](a1.png).", "Mục hai\nrất hay, ảnh."),
        ("```py\nin 2\n```", "\nin hai\n"),
        ("&lt;img/src&gt; a&#0;&#xD800;", "img/src lớn hơn a\ufffd\ufffd"),
    ],
)
def test_what_a_reader_would_see_is_read(text, said):
    assert SPEAKER(text) == said


@pytest.mark.parametrize(
    "text", ["đọc <Harry Potter> chưa", "[Hot][Sale] áo", "chào {ten_KH}, mã %s", '{"tên": "An"}']
)
def test_titles_placeholders_and_keys_stay(text):
    assert SPEAKER(text) == text


@pytest.mark.parametrize("language", LANGUAGES)
@given(st.sampled_from(WRAPPERS), st.sampled_from(["25%", "a 3 kg b", "12.5", "hôm 3/4"]))
def test_markup_around_a_text_does_not_change_its_speech(language, wrapper, text):
    speaker, wrapped = Speaker(language, lexical=False), wrapper.format(text)
    assert apply_edits(wrapped, speaker.explain(wrapped)) == speaker(text)


def test_markup_goes_after_spellings_are_mended():
    assert Speaker()('<a href="/ko">ko</a> đc 5 kg') == "không được năm ki lô gam"


def test_your_own_rule_wins_over_markup():
    speaker = Speaker(lexical=False, rules={"<br>": "xuống dòng"})
    assert speaker("một <br> <i>hai</i>") == "một xuống dòng hai"
