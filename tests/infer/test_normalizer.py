import json
import pickle
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bytenorm
from bytenorm import BytenormError, Normalizer, apply_edits
from bytenorm.infer.candidates import SOURCES
from bytenorm.model.folder import SHIPPED
from bytenorm.text.syllables import adds_diacritics, strip_diacritics

PIECES = [*"ko đc KO Mn hoà nuoc quáaa ðau c.h.ế.t ch ó 5ng 😂 :)) @a a.com/k 你 , . ́ ̣".split()]
PIECES += [" "] * 12 + ["\n", "\r\n", "\t", "\0", "\u200b", "\ud800", "e\u0301", "\u00a0"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=20).map("".join) | st.text(max_size=30)


@given(TEXTS, st.booleans())
def test_edits_replay_to_the_output_which_is_nfc(normalizer, text, tidy):
    normalizer = normalizer.with_options(tidy=True) if tidy else normalizer
    edits, output = normalizer.explain(text), normalizer(text)
    assert apply_edits(text, edits) == output and unicodedata.is_normalized("NFC", output)
    assert all(0 < edit.confidence <= 1 and edit.original != edit.replacement for edit in edits)
    assert output.count("\n") == text.count("\n") and output.count("😂") == text.count("😂")


@given(TEXTS)
def test_restoring_only_adds_marks(normalizer, text):
    typed, output = unicodedata.normalize("NFC", text), normalizer.restore_diacritics(text)
    assert strip_diacritics(output) == strip_diacritics(typed)
    edits = next(normalizer.stream([typed], only_diacritics=True))[1]
    assert all(adds_diacritics(e.original.lower(), e.replacement.lower()) for e in edits)


def test_a_result_never_depends_on_its_batch(normalizer, comments):
    together = normalizer.explain(comments)
    assert normalizer.explain(comments[::-1]) == together[::-1]
    assert [normalizer.explain(text) for text in comments[::5]] == together[::5]


def test_threads_and_pickles_share_a_normalizer(comments):
    normalizer = Normalizer(keep=["ko"], replacements={"sp": "hàng"}, tone_style="hoà")
    expected = normalizer(comments[:300])
    assert pickle.loads(pickle.dumps(normalizer))(iter(comments[:300])) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(normalizer, comments[:300])) == expected


def test_an_edit_says_where_what_and_how_sure(normalizer):
    [edit] = normalizer.explain("😂 tôi Ko đi")
    assert (edit.start, edit.end, edit.original, edit.replacement) == (6, 8, "Ko", "Không")
    assert edit.kind == "abbreviation" and edit.confidence > 0.9
    assert edit.source in SOURCES[1:]
    [edit] = normalizer.explain("mai t đi học")
    assert {edit.replacement, edit.alternatives[0][0]} <= {"tôi", "tao", "tớ", "tui", "ta"}


@pytest.mark.parametrize(
    ("options", "typed", "expected"),
    [
        ({"min_confidence": 1}, "mai t đi học", "mai t đi học"),
        ({"keep": ["KO"]}, "ko đc đâu", "ko được đâu"),
        ({"replacements": {"ko": "chẳng"}, "keep": ["ko"]}, "Ko đc đâu", "Chẳng được đâu"),
        ({"replacements": {"giao hàng": "ship", "shp": "Shopee"}}, "shp giao hàng", "Shopee ship"),
        ({}, "hoà và thủy", "hoà và thủy"),
        ({"tone_style": "hòa"}, "Hoà và thuỷ", "Hòa và thủy"),
        ({"tone_style": "hoà"}, "Hòa và thủy", "Hoà và thuỷ"),
        ({"skip": ["stretch"]}, "ko ngon quáaa", "không ngon quáaa"),
        ({"skip": ["characters"]}, "rất ðau chân", "rất ðau chân"),
        ({"tidy": True}, "ko sao ,mai gặp.đi thôi", "Không sao, mai gặp. Đi thôi."),
        ({"rerank": False}, "ko đc đâu", "không được đâu"),
    ],
)
def test_options(options, typed, expected):
    assert Normalizer(**options)(typed) == expected


@pytest.mark.parametrize(
    "typed", ["nó c.h.ế.t rồi", "nó chết r\u200bồi", "nó chết rồі", "nó 𝐜𝐡ế𝐭 rồi"]
)
def test_disguised_words_have_a_kind_of_their_own(normalizer, typed):
    assert normalizer(typed) == "nó chết rồi"
    assert [edit.kind for edit in normalizer.explain(typed)] == ["characters"]


def test_given_tokens_are_kept_through_splits(normalizer):
    assert normalizer.normalize_tokens([["mn", "ơi,", "ko", "sao"], []]) == [
        ["mọi người", "ơi,", "không", "sao"],
        [],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "a" * 100_000,
        "\0",
        "x\ud800y",
        "Привет 你好",
        "." * 200_000,
        "@" * 100_000,
        "1" * 100_000,
        "`" * 99_999,
        "q" + "\u0301" * 100_000,
        "a." * 50_000,
    ],
    ids=lambda text: ascii(text[:6]),
)
def test_odd_text_comes_through_whole(normalizer, text):
    assert normalizer(text) == text


def test_a_long_line_is_normalized_to_its_end(normalizer):
    assert normalizer("tôi ko đi đâu. " * 5000) == "tôi không đi đâu. " * 5000


@pytest.mark.parametrize("wrong", [None, 5, b"ko", {"a": "ko"}, ["ko", 5]])
def test_a_wrong_type_is_a_one_line_error(normalizer, wrong):
    for function in (normalizer, bytenorm.normalize):
        with pytest.raises(TypeError, match=r"^[^\n]+$"):
            function(wrong)


@pytest.mark.parametrize(
    "options",
    [
        {"min_confidence": 2},
        {"tone_style": "new"},
        {"skip": ["x"]},
        {"keep": "ko"},
        {"device": "tpu"},
    ],
)
def test_a_wrong_option_is_named(options):
    with pytest.raises((BytenormError, TypeError), match="|".join([*options, "kind"])):
        Normalizer(**options)


@pytest.mark.skipif(
    "CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="has a GPU"
)
def test_a_missing_gpu_is_never_passed_over():
    with pytest.raises(BytenormError, match="onnxruntime-gpu"):
        Normalizer(device="cuda")


def test_a_missing_damaged_or_newer_model_says_what_to_do(tmp_path):
    with pytest.raises(BytenormError, match="not a model folder"):
        Normalizer(tmp_path)
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    assert Normalizer(folder)("ko sao") == "không sao"
    (folder / "encoder.onnx").write_bytes((folder / "encoder.onnx").read_bytes()[:-9])
    with pytest.raises(BytenormError, match=r"encoder\.onnx is missing or damaged"):
        Normalizer(folder)
    (folder / "config.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(BytenormError, match="upgrade bytenorm"):
        Normalizer(folder)


def test_the_package_is_small_and_its_model_states_its_terms():
    files = [path for path in SHIPPED.parents[1].rglob("*.*") if path.suffix != ".pyc"]
    assert sum(path.stat().st_size for path in files) <= 50_000_000
    assert "CC BY-NC-SA 4.0" in (SHIPPED / "README.md").read_text("utf-8")


def test_a_gpu_that_fails_is_an_error_and_prints_nothing(monkeypatch, capsys):
    def fail(*_):
        raise RuntimeError("no driver")

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    monkeypatch.setattr(onnxruntime.InferenceSession, "_create_inference_session", fail)
    with pytest.raises(BytenormError, match="onnxruntime-gpu"):
        Normalizer(device="cuda")
    assert capsys.readouterr().out == ""
