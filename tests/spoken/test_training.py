import json
import pickle

import numpy as np
import pytest

from bytenorm import BytenormError
from bytenorm.cli.main import main
from bytenorm.spoken import classifier
from bytenorm.spoken.context import BUCKETS, SLOTS
from bytenorm.spoken.labelled import by_cues, examples, from_marks, read_labelled
from bytenorm.spoken.pack import FOLDER
from bytenorm.spoken.packs import LANGUAGES, load_pack
from bytenorm.spoken.scoring import outcomes
from bytenorm.spoken.speaker import Speaker
from bytenorm.spoken.training.addresses import address_lines


@pytest.mark.parametrize("kind", classifier.KINDS)
def test_a_trained_classifier_follows_its_labels(tmp_path, capsys, monkeypatch, kind):
    pytest.importorskip("torch")
    monkeypatch.setattr("bytenorm.spoken.training.stage._LEAST_STEPS", 80)
    data, model = tmp_path / "marked.txt", tmp_path / "model.npz"
    lines = (f"mít [{n}/9|fraction] nhé\nxoài [{n}/9|date] nhé\n" for n in range(1, 9))
    data.write_text("".join(lines) * 3, "utf-8")
    assert main(["train-spoken", str(data), "--kind", kind, "--output", str(model)]) == 0
    assert main(["evaluate-spoken", str(data), "--classifier", str(model)]) == 0
    assert capsys.readouterr().out.splitlines()[1].split() == ["all", "48", "100.00%"]
    speaker = pickle.loads(pickle.dumps(Speaker(model=model, lexical=False)))
    assert speaker("mít 3/7 nhé") == "mít ba phần bảy nhé"
    assert speaker("xoài 3/7 nhé") == "xoài ngày ba tháng bảy nhé"
    with pytest.raises(BytenormError, match="is for vi"):
        Speaker("zh", model=model)


@pytest.mark.parametrize(("kind", "name"), [("attention", "Attention"), ("maxent", "MaxEnt")])
def test_numpy_computes_what_torch_does(kind, name):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    network = getattr(pytest.importorskip("bytenorm.spoken.training.networks"), name)(5).eval()
    torch.nn.init.normal_(network.table.weight, std=0.3)
    buckets = torch.randint(BUCKETS, (3, SLOTS, 6))
    weights = {key: value.numpy() for key, value in network.state_dict().items()}
    ours = classifier.KINDS[kind](weights, buckets.numpy())
    np.testing.assert_allclose(ours, network(buckets).detach(), atol=1e-4)


@pytest.mark.parametrize(
    ("language", "kind"), [("vi", "attention"), ("zh", "attention"), ("uz", "maxent")]
)
def test_each_shipped_classifier_is_small(language, kind):
    assert classifier.load_classifier(language).kind == kind
    assert (FOLDER / f"{language}.npz").stat().st_size < 2_000_000


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_packaged_example_has_a_reading_that_its_span_allows(language):
    pack = load_pack(language)
    for sentence in read_labelled(FOLDER / f"{language}.txt", pack):
        spans = list(pack.find(sentence.text))
        for mark, at in sentence.covering(spans):
            assert at is not None and mark.label in spans[at].readings, sentence.text


def test_tagged_tokens_become_readings(tmp_path):
    (path := tmp_path / "tags.bio").write_text("thắng\tO\n2-1\tB-DIG\n\n3/4\tB-DAY\n", "utf-8")
    pack = load_pack("vi")
    assert [each[2] for each in examples(read_labelled(path, pack), pack)] == ["score", "date"]


def test_each_flattn_span_is_scored_on_its_own(tmp_path):
    spans = [[0, 1, "CARDINAL"], [1, 2, "POINT"], [2, 3, "CARDINAL"], [3, 4, "VERBATIM"]]
    (path := tmp_path / "spans.jsonl").write_text(json.dumps({"text": "3.5%", "spans": spans}))
    pack = load_pack("zh")
    results = outcomes(read_labelled(path, pack), pack, None)
    assert [each.right for each in results] == [True, True, False, True]


def test_cues_label_only_what_they_settle():
    [sentence] = by_cues(["2020 yilda 15 nafar, keyin 17 edi"], load_pack("uz"))
    assert [mark.label for mark in sentence.marks] == ["ordinal", "cardinal"]


def test_a_limit_holds_for_each_kind_and_reading():
    lines = ["hôm 3/4", "hôm 5/6", "hẻm 5/6", "hôm 7/8"]
    assert [each.text for each in by_cues(lines, load_pack("vi"), 1)] == ["hôm 3/4", "hẻm 5/6"]


def test_made_up_addresses_have_house_numbers_and_dates(tmp_path):
    places, pack = tmp_path / "places.tsv", load_pack("vi")
    places.write_text("ward\tdistrict\tprovince\nPhường Lê Lợi\tQuận 3\tTỉnh Hà Nam\n", "utf-8")
    found = list(examples(from_marks(address_lines(places), pack, places), pack))
    assert {reading for _, _, reading in found} == {"ratio", "date"}
    assert all(("Lê Lợi" in text) == (reading == "ratio") for text, _, reading in found)
    places.write_text("ward\tdistrict\tprovince\n", "utf-8")
    with pytest.raises(BytenormError, match="names no ward"):
        list(address_lines(places))


def test_a_choice_that_only_cues_have_made_is_left_to_the_rules():
    pack, shipped = load_pack("vi"), classifier.load_classifier("vi")
    assert [shipped.knows(span) for span in pack.find("có 4 và 4521")] == [False, True]


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--limit", "0"], "1 or more"), (["--places", "a.tsv", "--language", "uz"], "Vietnamese")],
)
def test_a_bad_training_option_says_what_to_do(cli, tmp_path, options, message):
    status, _, errors = cli("train-spoken", "--output", tmp_path / "a.npz", *options)
    assert status != 0 and message in errors


@pytest.mark.parametrize(("name", "line"), [("a.txt", "[3/4|loud]"), ("a.jsonl", '{"text": 1}')])
def test_a_bad_label_is_named_by_line(tmp_path, name, line):
    (path := tmp_path / name).write_text(line)
    with pytest.raises(BytenormError, match="line 1"):
        read_labelled(path, load_pack("vi"))
