"""Abbreviations that stand side by side."""

from bytenorm.corpora.align import aligned_examples
from bytenorm.corpora.pairs import Pair
from bytenorm.text.tokens import Tokenizer

SHIPPING = Pair("có fs k", "có miễn phí vận chuyển không")
INBOX = Pair("c ib nhé", "chị nhắn tin nhé")


def aligned(pairs, known):
    return [(e.targets, doubtful) for e, doubtful in aligned_examples(pairs, Tokenizer(), known)]


def test_a_known_neighbour_says_where_the_border_is():
    assert aligned([SHIPPING, INBOX], {"k": {"không"}, "c": {"chị"}}) == [
        (["có", "miễn phí vận chuyển", "không"], False),
        (["chị", "nhắn tin", "nhé"], False),
    ]


def test_so_does_a_pair_in_which_one_stands_alone():
    [first, _] = aligned([SHIPPING, Pair("được fs nha", "được miễn phí vận chuyển nha")], {})
    assert first == (["có", "miễn phí vận chuyển", "không"], False)


def test_with_neither_they_are_listed_and_not_learned():
    assert aligned([SHIPPING], {}) == [(["có", None, None], True)]
