"""Classifiers that users have stored go on opening, and give what they gave."""

import json
from pathlib import Path

import numpy as np
import pytest

from bytenorm import BytenormError
from bytenorm.spoken.classifier import FORMAT, KINDS, Classifier
from bytenorm.spoken.packs import load_pack
from bytenorm.spoken.speaker import Speaker

FOLDER = Path(__file__).with_name("format1")
GOLDEN = [row.split("\t") for row in (FOLDER / "golden.tsv").read_text("utf-8").splitlines()[1:]]


@pytest.mark.parametrize("kind", KINDS)
def test_a_classifier_of_the_first_release_gives_its_golden_results(kind):
    classifier = Classifier.load(FOLDER / f"{kind}.npz")
    speaker = Speaker(model=FOLDER / f"{kind}.npz", lexical=False)
    rows = [row[1:] for row in GOLDEN if row[0] == kind]
    assert len(rows) > 20
    for text, chances, speech in rows:
        [span] = load_pack("vi").find(text)
        assert classifier.chances([(text, span)]) == [pytest.approx(json.loads(chances), abs=1e-3)]
        assert speaker(text) == speech


def test_a_newer_format_is_refused(tmp_path):
    np.savez(path := tmp_path / "model.npz", header=json.dumps({"format": FORMAT + 1}))
    with pytest.raises(BytenormError, match=f"format {FORMAT + 1}.*upgrade bytenorm"):
        Speaker("uz", model=path)
