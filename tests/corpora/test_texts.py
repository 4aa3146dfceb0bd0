import json

import pandas as pd
import pytest

from bytenorm import BytenormError
from bytenorm.corpora.texts import read_words, stream_text

ROWS = ["Trời đẹp. Đi chơi thôi.", "Mai gặp nhé"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    (tmp_path / "set/data").mkdir(parents=True)
    frame = pd.DataFrame({"id": [1, 2, 3], "Body": [*ROWS, None]})
    frame.to_parquet(tmp_path / "set/data/train-00000-of-00001.parquet")
    frame[:2].to_csv(tmp_path / "a.csv", sep=";")
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"body": row}) + "\n" for row in ROWS))
    (tmp_path / "a.txt").write_text("\r\n".join(ROWS), "utf-16")
    return tmp_path


@pytest.mark.parametrize(
    "source",
    [
        "{}/a.txt",
        "{}/a.csv",
        "{}/a.jsonl",
        "{}/set",
        "hub:{}/set",
        "{}/set/data/train-00000-of-00001.parquet",
    ],
)
def test_text_streams_from_files_and_data_sets(folder, source):
    assert list(stream_text(source.format(folder), "body")) == ROWS


def test_a_wrong_column_is_named(folder):
    with pytest.raises(BytenormError, match=r"no header has 'text'.*id, Body"):
        list(stream_text(str(folder / "set")))


def test_word_lists(tmp_path):
    (tmp_path / "words.txt").write_text("Haus 3\n\nmaus\n")
    assert read_words(str(tmp_path / "words.txt")) == {"haus": 0.75, "maus": 0.25}
    assert "und" in read_words("wordfreq:de")


def test_a_saved_data_set_and_a_name_with_brackets(folder):
    from datasets import Dataset, DatasetDict

    rows = Dataset.from_dict({"body": ROWS})
    rows.save_to_disk(folder / "saved")
    DatasetDict(train=rows).save_to_disk(folder / "splits")
    (folder / "a.jsonl").rename(folder / "a [1].jsonl")
    for name in ("saved", "splits", "a [1].jsonl"):
        assert list(stream_text(str(folder / name), "body")) == ROWS
