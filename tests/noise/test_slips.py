from random import Random

import pytest

from bytenorm.corpora.align import to_examples
from bytenorm.corpora.pairs import Pair
from bytenorm.noise.slips import estimate_slips, slip_choices
from bytenorm.text.keyboard import compose, keystrokes, late_keys
from bytenorm.text.tokens import Tokenizer
from bytenorm.training.misspellings import shared_misspellings

RIGHT = "hôm nay trời đẹp nên tôi {} nhà"
PAIRS = [
    Pair(RIGHT.format(a), RIGHT.format(b)) for a, b in [("sữa", "sửa"), ("vẻ", "vẽ"), ("ỡ", "ở")]
]


@pytest.fixture(scope="module")
def slips():
    return estimate_slips(to_examples(PAIRS * 2, Tokenizer()))


def test_the_measured_mix_carries_over_to_other_words(slips):
    choices = slip_choices("nghỉ", slips)
    assert max(choices, key=choices.get) == "nghĩ"
    assert {"xin", "sinh"} <= slip_choices("sin", slips).keys()
    assert "lý" not in slip_choices("lí", slips)


def test_a_shared_misspelling_is_told_from_a_rarer_right_word(slips):
    words = dict.fromkeys("xuất sắc suất công tác tắc".split(), 500) | {"và": 10**6}
    comments = words | {"xuất sắc": 400, "suất sắc": 50, "công tác": 400, "công tắc": 50}
    edited = {"xuất sắc": 5000, "suất sắc": 3, "công tác": 5000, "công tắc": 60}
    assert shared_misspellings(comments, edited, slips) == {"suất sắc": "xuất sắc"}


@pytest.mark.parametrize("method", ["telex", "vni"])
@pytest.mark.parametrize(
    "word", "được người lắm nhiều quở hoặc giữa rượu đâu tuổi mưa chuyện".split()
)
def test_keys_compose_in_any_order(word, method):
    assert compose("".join(keystrokes(word, method, letters=True))) == word
    letters, keys = late_keys(word, method)
    for seed in range(6):
        assert compose(letters + "".join(Random(seed).sample(keys, len(keys)))) == word
