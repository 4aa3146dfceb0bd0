"""Labels, segmented words, missing values and caches, as data pipelines have them."""

import pickle
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from bytenorm import Edit, Normalizer, apply_edits, carry_spans, carry_tags
from bytenorm.infer import normalizer as module

PIECES = st.lists(
    st.tuples(st.text("ab", max_size=3), st.none() | st.text("XY", max_size=3)), max_size=6
)


@given(PIECES)
def test_a_span_covers_the_same_piece_after_the_edits_and_back(pieces):
    text, edits, spans = "", [], []
    for typed, written in pieces:
        if written is not None:
            edits.append(Edit(len(text), len(text + typed), typed, written, "spelling", 1, "user"))
        if typed:
            spans.append((len(text), len(text + typed), typed if written is None else written))
        text += typed
    result, carried = apply_edits(text, edits), carry_spans(spans, edits)
    assert all(result[start:end] == expected for start, end, expected in carried)
    kept = [span for span in carried if span[2]]
    assert carry_spans(kept, edits, back=True) == [span for span in spans if span[2]]


def test_a_span_grows_to_take_in_an_edit_that_it_cuts():
    edits = [Edit(0, 5, "camon", "cảm ơn", "spacing", 1, "user")]
    assert carry_spans([(3, 8), (6, 6)], edits) == [(0, 9), (7, 7)]
    assert carry_spans([(4, 6)], edits, back=True) == [(0, 5)]


@pytest.mark.parametrize(
    ("normalized", "tags", "expected"),
    [
        ("a b|c", "B-X I-X", "B-X I-X I-X"),
        ("a|b c", "B-X E-X", "B-X I-X E-X"),
        ("a b|c d", "U-X NOUN", "B-X L-X NOUN NOUN"),
        ("a||c", "B-X I-X O", "B-X O"),
        ("a||c", "B-X E-X O", "S-X O"),
        ("a||c", "O B-X I-X", "B-X I-X"),
        ("a||c", "B-Y B-X I-X", "B-Y B-X"),
        ("|b", "B-X E-X", "S-X"),
    ],
)
def test_tags_follow_split_and_merged_tokens(normalized, tags, expected):
    words = normalized.replace("|", " ").split()
    assert carry_tags(normalized.split("|"), tags.split()) == (words, expected.split())


def test_segmented_text(normalizer):
    system = pickle.loads(pickle.dumps(normalizer.with_options(segmented=True)))
    text = "nv phục_vụ tốt, san_pham dùng ổn , mn xem #san_pham a_b@c.com san_pham.jpg"
    expected = (
        "nhân_viên phục_vụ tốt, sản_phẩm dùng ổn , mọi người xem #san_pham a_b@c.com san_pham.jpg"
    )
    assert system(text) == apply_edits(text, system.explain(text)) == expected
    assert system.normalize_tokens([["nv", "phuc_vu", "tốt"]]) == [["nhân_viên", "phục_vụ", "tốt"]]
    assert system.with_options(replacements={"shop_xinh": "tiệm đẹp"})("shop_xinh") == "tiệm_đẹp"
    assert normalizer("san_pham dùng ổn") == "san_pham dùng ổn"


def test_missing_values_come_back_as_they_are(normalizer):
    missing = [None, float("nan"), np.float32("nan"), pd.NA]
    first, *rest = normalizer(["ko sao", *missing])
    assert first == "không sao" and all(a is b for a, b in zip(rest, missing, strict=True))
    assert normalizer.explain([None]) == [[]] and normalizer.restore_diacritics([None]) == [None]
    assert pd.Series(normalizer(pd.Series([None, "ko sao"]))).isna().tolist() == [True, False]


def test_the_pickle_changes_with_the_model_and_the_version(monkeypatch):
    system = Normalizer()
    pickles = [pickle.dumps(system), pickle.dumps(Normalizer())]
    system.config = replace(system.config, checksums={"retrained": 1})
    pickles.append(pickle.dumps(system))
    monkeypatch.setattr(module, "__version__", "99")
    pickles.append(pickle.dumps(system))
    assert pickles[0] == pickles[1] and len(set(pickles)) == 3


def test_tidying_can_be_skipped():
    assert Normalizer(tidy=True, skip=["tidy"])("ko sao ,em") == "không sao ,em"


def test_the_documented_scikit_learn_pipeline():
    page = (Path(__file__).parents[2] / "docs/files.md").read_text("utf-8")
    [code] = [
        code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "sklearn" in code
    ]
    exec(code, names := {})
    model = pickle.loads(pickle.dumps(names["model"]))
    assert model.predict(["ko dùng đc", "sp dùng đc"]).tolist() == ["bad", "good"]
    refitted = clone(model).fit(pd.Series(["ko sao", "đc rồi"]), [0, 1])
    assert {"không sao", "được rồi"} <= set(refitted[1].vocabulary_)
