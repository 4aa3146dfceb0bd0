import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bytenorm.text.markup import markup_spans
from bytenorm.text.profile import Profile
from bytenorm.text.stops import ends_sentence
from bytenorm.text.tokens import Tokenizer

TOKENIZER = Tokenizer()

# Every name is teen code too, so an edit inside the markup would show.
NAMES = st.sampled_from("k ko dc sp mn a e t vs r".split())
VALUES = st.lists(NAMES, min_size=1, max_size=3).flatmap(
    lambda names: st.sampled_from(" /._-").map(lambda joint: joint.join(names))
)
PROSE = st.sampled_from(["tôi ko đi", "ko đc đâu", "sp dùng ổn", "mn ơi, đẹp quá"])
TEXT = "\0"  # where a template takes prose


def filled(template, *parts):
    return st.tuples(*parts).map(lambda values: template.format(*values))


ATTRIBUTES = st.lists(
    filled(' {}="{}"', NAMES, VALUES)
    | filled("\n {} = '{}'", NAMES, VALUES)
    | filled(" data-{}={}", NAMES, NAMES)
    | filled(" {}", NAMES),
    max_size=3,
).map("".join)
HTML = st.recursive(
    st.just(f" {TEXT} ")
    | filled("<!-- {} -->", VALUES)
    | filled("<script>var {} = {} < 1;\n{}()</script>", NAMES, NAMES, NAMES)
    | filled("<style>\n.{} {{ {}: 1 }}</style>", NAMES, NAMES)
    | filled("<img{}/>", ATTRIBUTES)
    | filled("<code>{}</code>", VALUES)
    | st.sampled_from(["&amp;", "&lt;", "&quot;", "&#39;", "&nbsp;"]),
    lambda inner: filled(
        "<{0}{1}>{2}</{0}>",
        st.sampled_from("a b p td h1 my-k".split()),
        ATTRIBUTES,
        st.lists(inner, max_size=3).map("".join),
    ),
    max_leaves=6,
)
MARKDOWN = st.lists(
    filled(f"[{TEXT}](/{{}})", NAMES)
    | filled(f'![{TEXT}]({{}}/{{}}.png "{{}}")', NAMES, NAMES, VALUES)
    | filled(f"[{TEXT}][{{0}}]\n\n[{{0}}]: /{{1}}", NAMES, NAMES)
    | filled(f"{TEXT} `{{}}` [^{{}}]", VALUES, NAMES)
    | filled("{0}{1}\n{2}\n{0}", st.sampled_from(["```", "~~~"]), NAMES, VALUES)
    | filled(f"{{0}}{TEXT}{{0}}", st.sampled_from(["*", "**", "~~"]))
    | filled(f"{{}} {TEXT}", st.sampled_from(["##", ">", "- [x]", "1."])),
    max_size=4,
).map("\n".join)
JSON = st.builds(
    lambda value, indent: json.dumps(value, indent=indent).replace(r"\u0000", TEXT),
    st.recursive(
        st.sampled_from([TEXT, f"{TEXT}\n", f'"{TEXT}"', f'<a href="/sp">{TEXT}</a>', 1.5]),
        lambda inner: (
            st.dictionaries(VALUES, inner | st.none() | st.booleans(), max_size=3)
            | st.lists(inner, max_size=3)
        ),
        max_leaves=5,
    ),
    st.sampled_from([None, 2]),
)


@pytest.mark.parametrize("templates", [HTML, MARKDOWN, JSON], ids=["HTML", "Markdown", "JSON"])
@given(data=st.data(), prose=PROSE)
def test_wrapped_text_keeps_every_character_of_its_markup(normalizer, templates, data, prose):
    markup = data.draw(templates).split(TEXT)
    text = prose.join(markup)
    assert re.fullmatch(r"[\w ,]+".join(map(re.escape, markup)), normalizer(text))
    # Whatever the model, only the prose's words are offered to it, and all of them.
    assert editable(text) == editable(prose) * (len(markup) - 1)


def editable(text, tokenizer=TOKENIZER):
    return [token.text for token in tokenizer.tokens(text) if token.editable]


@pytest.mark.parametrize(
    ("kind", "span"),
    [
        ("element", '<a href="/sp" title="a > b">'),
        ("element", "< a class = 'k' >"),
        ("element", "&lt;a href=&quot;/sp&quot;&gt;"),
        ("element", "[url=/ko]"),
        ("code", "<script>k = 1</script>"),
        ("code", "$x + k$"),
        ("entity", "&#39;"),
        ("escape", r"\u1ea3"),
        ("placeholder", "{{ sp }}"),
        ("placeholder", "%(sp)s"),
        ("placeholder", "${dc}"),
        ("url", "localhost:8000/ko"),
        ("url", "192.168.1.1:80/ko"),
        ("url", "https://a.vn/ko?k=1"),
        ("email", "ko.dc@mail.com"),
        ("path", r"C:\Users\ko\dc.txt"),
        ("path", "~/ko/dc"),
        ("path", "src/ko/dc.py"),
        ("file", "báo_cáo.v2.docx"),
        ("file", "main.c"),
        ("identifier", "ko_dc"),
    ],
)
@pytest.mark.parametrize("around", ["xem {} đi", "xem ({}), đi", 'xem "{}".'])
def test_a_span_is_found_whole_and_without_the_punctuation_around_it(kind, span, around):
    text = around.format(span)
    assert [(each.kind, text[each.start : each.end]) for each in markup_spans(text)] == [
        (kind, span)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "ngày 12/5/2020 ở TP.HCM, giá 1.5k/ng hay 50k /ng",
        "anh/chị giảm 50%, còn 5$ hay 6$",
        "giá <100k và >50k <3",
        "<ko bít nữa> {ko bít nữa}",
        "nhie^`u la`m sao ma` la`",
    ],
)
def test_ordinary_text_has_no_markup(text):
    assert markup_spans(text) == []


@pytest.mark.parametrize(
    "run",
    r"""os.path self.k print(k) k=v a[k] k+1 f(x) src/ko/dc e*t rou*e h*àn c** **c**hết s.h.o.p th.ằ.g
    l'amour khÃ´ng C«ng Vie^.t ba.n kh&ocirc;ng Mom&#39;s k<b>hông</b> {n}k kh\u00f4ng kh%C3%B4ng
    s?n ph�m root@k {'k':1}""".split(),
)
def test_no_piece_of_what_is_not_words_may_change(run):
    assert editable(run) == []


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("mát.ko", "mát ko"),
        ("ok-ko", "ok ko"),
        ("dc.shop", "dc shop"),
        ("rồi.c", "rồi c"),
        ("sao?ko", "sao ko"),
        ("sp(ko", "sp ko"),
        ("vk+ck", "vk ck"),
        ("sang/trua/toi", "sang trua toi"),
        ("**ko**", "ko"),
        ("ko<br>đc", "ko đc"),
        ("&quot;ko&quot;", "ko"),
        ("ko,os.path", "ko"),
        ("nhieu62", "nhieu62"),
        ("duoc975.", "duoc975"),
    ],
)
def test_words_with_punctuation_between_them_may_change(run, words):
    assert editable(run) == words.split()


def test_a_name_in_quotes_may_have_spaces():
    assert editable(r'mở "C:\Program Files\ko dc" và "bao cao.docx"') == ["mở", "và"]


def test_a_model_that_does_not_protect_code_still_protects_its_own_kinds():
    tokenizer = Tokenizer(Profile(protected=("url",), syllables=False))
    assert editable("<b> a.com/k {u}", tokenizer) == ["b", "u"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("<p>ko sao. mai gặp</p>", "<p>Không sao. Mai gặp</p>"),
        ("đọc main.c rồi check-in", "Đọc main.c rồi check-in."),
        ("ở TP.HCM với ông T. nhé", "Ở TP.HCM với ông T. nhé."),
    ],
)
def test_tidying_reads_past_markup(normalizer, typed, expected):
    assert normalizer.with_options(tidy=True, keep=["TP", "T"])(typed) == expected


def test_a_long_line_is_not_cut_after_an_initial():
    first, second = TOKENIZER.sentences("đi " * 70 + "ông T. Hùng đi. Mai về")
    assert ends_sentence(*(token.text for token in first.tokens[-2:]))
    assert [token.text for token in second.tokens] == ["Mai", "về"]


@pytest.mark.parametrize("unit", ['<a b="', "<!--", "<code>", "{{", "](", "a/", "&a", "a\\", "\\("])
def test_markup_that_never_closes_comes_through_whole(unit):
    text = unit * 5000
    assert sum(token.width for token in TOKENIZER.tokens(text)) >= len(text.replace(" ", ""))


@pytest.mark.parametrize("wrapped", ["<b>{}</b>", "**{}**", '<a href="/k">{}</a>', "[{}](/ko)"])
def test_inline_markup_does_not_change_how_words_are_read(normalizer, wrapped):
    for comment in ["hom nay troi dep qua mà ko đi đc", "mn ơi sp dùng ổn ko"]:
        marked_up = " ".join(map(wrapped.format, comment.split()))
        readings = [(edit.replacement, edit.confidence) for edit in normalizer.explain(marked_up)]
        assert (
            readings == [(e.replacement, e.confidence) for e in normalizer.explain(comment)] != []
        )


def test_no_edit_reaches_across_inline_markup(normalizer):
    assert normalizer("tôi k<b>o</b> đi, <i>k</i>hông đc") == "tôi k<b>o</b> đi, <i>k</i>hông được"
