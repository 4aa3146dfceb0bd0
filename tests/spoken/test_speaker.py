import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bytenorm import BytenormError, Normalizer
from bytenorm.spoken.choices import choose
from bytenorm.spoken.packs import LANGUAGES, load_pack
from bytenorm.spoken.speaker import Speaker, speak
from bytenorm.text.edits import Edit, apply_edits
from bytenorm.text.stacking import stacked

ROWS = Path(__file__).with_name("readings.tsv").read_text("utf-8").splitlines()


def test_an_edit_has_its_place_source_and_other_readings():
    text = "me\u0323 về hôm 3/4"
    composition, edit = Speaker(lexical=False).explain(text)
    assert composition.kind == "characters"
    assert (text[edit.start : edit.end], edit.kind, edit.source) == ("3/4", "spoken", "classifier")
    assert [words for words, _ in sorted(edit.alternatives)] == ["ba phần tư", "ba trên bốn"]
    assert edit.confidence + sum(p for _, p in edit.alternatives) == pytest.approx(1, abs=1e-3)


def test_a_choice_that_fails_the_check_goes_back_to_the_rules():
    class AlwaysDate:
        def knows(self, span):
            return True

        def chances(self, places):
            return [{name: float(name == "date") for name in span.readings} for _, span in places]

    pack, texts = load_pack("vi"), ["tầm 2-3 nhé", "tầm 2-3 tuổi"]
    choices = choose(pack, AlwaysDate(), [(text, *pack.find(text)) for text in texts])
    assert [choice[:2] for choice in choices] == [("date", "classifier"), ("range", "rules")]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_result_is_the_same_in_any_batch_thread_or_copy(language):
    speaker, texts = Speaker(language, lexical=False), [row.split("\t")[1] for row in ROWS]
    alone = [speaker.explain(text) for text in texts]
    assert speaker.explain(texts * 5) == alone * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(speaker.explain, texts)) == alone
    assert pickle.loads(pickle.dumps(speaker)).explain(iter(texts)) == alone


def test_an_endless_stream_gives_results():
    results = Speaker("uz").stream(f"{number} ta" for number in count(1))
    assert [apply_edits(*pair) for pair in islice(results, 2)] == ["bitta", "ikkita"]


def test_lexical_normalization_goes_with_it_unless_turned_off():
    text = "mai 8h e qua lấy, 150k nhé"
    assert speak(text) == "mai tám giờ em qua lấy, một trăm năm mươi nghìn nhé"
    assert speak(text, lexical=False) == "mai tám giờ e qua lấy, một trăm năm mươi nghìn nhé"


def test_lexical_edits_leave_units_alone_and_give_context():
    own = {"kg": "không", "hnay": "hôm nay", "2ng": "2 người", "SP": "sản phẩm"}
    speaker = Speaker(normalizer=Normalizer(replacements=own, min_confidence=1.0))
    text = "hnay 3/4 kg mua 5 kg cho 2ng"
    assert speaker(text) == "hôm nay ba tháng tư không mua năm ki lô gam cho hai người"
    assert [edit.original for edit in speaker.explain(text)] == ["hnay", "3/4", "kg", "5 kg", "2ng"]
    assert pickle.loads(pickle.dumps(speaker))(text) == speaker(text)


def _edits(data, text):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=8)))
    return [
        Edit(a, b, text[a:b], data.draw(st.text("xy", max_size=4)), "spoken", 1.0, "rules")
        for a, b in pairwise(cuts)
        if data.draw(st.booleans())
    ]


@settings(derandomize=True, deadline=None, database=None)
@given(st.data())
def test_stacked_edits_do_what_both_rounds_did(data):
    text = "abcdefghij"
    first = _edits(data, text)
    between = apply_edits(text, first)
    second = _edits(data, between)
    assert apply_edits(text, stacked(text, first, between, second)) == apply_edits(between, second)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "en"}, "vi, zh, uz"),
        ({"style": "central"}, "northern or southern"),
        ({"language": "zh", "style": "southern"}, "left out"),
        ({"language": "uz", "model": __file__}, "train-spoken"),
        ({"language": "uz", "rules": "no-such-file.tsv"}, "can't read"),
    ],
)
def test_a_bad_setting_says_what_to_do(options, message):
    with pytest.raises(BytenormError, match=message):
        Speaker(**options)


@pytest.mark.parametrize("texts", [b"5", 5, [None]])
def test_only_text_is_taken(texts):
    with pytest.raises(TypeError):
        Speaker("uz")(texts)


def test_speaking_needs_no_torch():
    code = "import sys; from bytenorm.spoken.speaker import speak; speak('有2名3-1', 'zh')"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"], check=True)
