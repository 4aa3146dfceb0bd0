"""Find the misspellings that many comments share, so that they are not learned as right."""

from collections.abc import Mapping
from functools import cache

from bytenorm.noise.characters import Table
from bytenorm.noise.slips import is_by_ear, slip_choices

_LEAST_SEEN = 3
_LEAST_EDITED = 30
# Edited text prefers the right form so many times over, less a few typos of its own. At a lower
# ratio, "công tắc" (a switch) would be taken for "công tác" (work).
_EDITED_RATIO, _EDITED_TYPOS = 300, 2
_BOND = 0.03  # the right form accounts for this share of its rarer word: it is a set phrase
_ABOVE_CHANCE = 25  # and it is so many times as common as its words' frequencies would make it


def shared_misspellings(
    comments: Mapping[str, int], edited: Mapping[str, int], slips: Mapping[str, Table]
) -> dict[str, str]:
    """Pairs of words such as "xuất xắc", with what they should be.

    Both mappings count single words and pairs of them.
    """
    size = sum(count for phrase, count in comments.items() if " " not in phrase)
    by_ear = {
        part: {
            standard: {
                typed: rate for typed, rate in row.items() if is_by_ear(part, standard, typed)
            }
            for standard, row in table.items()
        }
        for part, table in slips.items()
    }

    def is_set_phrase(first: str, second: str) -> bool:
        counts = comments.get(first, 0), comments.get(second, 0)
        least = max(_BOND * min(counts), _ABOVE_CHANCE * counts[0] * counts[1] / size)
        return comments.get(f"{first} {second}", 0) >= least

    rivals_of = cache(lambda word: list(slip_choices(word, by_ear)))
    found = {}
    for pair, count in comments.items():
        if count < _LEAST_SEEN or " " not in pair:
            continue
        first, second = pair.split(" ")
        if count < _LEAST_SEEN * comments[first] * comments[second] / size:
            continue  # chance alone would put these words side by side
        least = max(_LEAST_EDITED, _EDITED_RATIO * (edited.get(pair, 0) - _EDITED_TYPOS))
        rivals = [(word, second) for word in rivals_of(first)]
        rivals += [(first, word) for word in rivals_of(second)]
        right = {
            phrase: comments[phrase]
            for words in rivals
            if edited.get(phrase := " ".join(words), 0) >= least
            and comments.get(phrase, 0) >= 3 * count
            and is_set_phrase(*words)
        }
        if right:
            found[pair] = max(right, key=right.__getitem__)
    return found
