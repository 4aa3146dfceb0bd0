"""Find which words of a normalized sentence each typed word became."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise, product

from rapidfuzz.distance import LCSseq

from bytenorm.corpora.pairs import Pair
from bytenorm.text.examples import DELETED, Example
from bytenorm.text.repair import nfc
from bytenorm.text.syllables import skeleton
from bytenorm.text.tokens import Tokenizer

# (typed words, standard words) that one step of an alignment may take.
_STEPS = [(1, 1), (1, 2), (1, 3), (1, 4), (1, 5), (1, 6), (2, 1), (3, 1), (4, 1), (1, 0)]
_LARGEST_BLOCK = 2500
_KNOWN_COST = -2.0

Known = Mapping[str, Collection[str]]
"""For a spelling, the phrases that it is known to stand for."""


def align(typed: Sequence[str], standard: Sequence[str], known: Known | None = None) -> list[str]:
    """For each typed word, its standard words. A merged word's later pieces get "".

    >>> align("mn ơi ch ó k".split(), "mọi người ơi chó không".split())
    ['mọi người', 'ơi', 'chó', '', 'không']
    """
    if not typed:
        return []
    groups: list[list[str]] = [[] for _ in typed]
    i = j = 0
    for same in LCSseq.editops(typed, standard).as_matching_blocks():
        if same.a > i:
            groups[i : same.a] = _align_block(typed[i : same.a], standard[j : same.b], known or {})
        else:  # words that come from nowhere go with the word before, or else the first
            groups[max(i - 1, 0)] += standard[j : same.b]
        for k in range(same.size):
            groups[same.a + k].append(standard[same.b + k])
        i, j = same.a + same.size, same.b + same.size
    return [" ".join(group) for group in groups]


def _cost(typed: Sequence[str], standard: Sequence[str]) -> float:
    """Leaving letters out is how people abbreviate, so it costs less than adding letters."""
    mine = skeleton("".join(typed).lower())
    words = [skeleton(word.lower()) for word in standard]
    theirs = "".join(words)
    shared = LCSseq.similarity(mine, theirs)
    cost = 0.6 * (len(mine) - shared) + 0.1 * (len(theirs) - shared) + 1.0 * (len(typed) - 1)
    cost += 0.2 * (mine[:1] != theirs[:1])
    if len(words) > 1:
        initials = "".join(word[:1] for word in words)
        cost += 0.3 + len(initials) - LCSseq.similarity(mine, initials)
    return cost + (0.0 if words else 1.5)


def _align_block(typed: Sequence[str], standard: Sequence[str], known: Known) -> list[list[str]]:
    rows, columns = len(typed), len(standard)
    best: dict[tuple[int, int], tuple[float, int, int]] = {(0, 0): (0.0, 0, 0)}
    if rows * columns <= _LARGEST_BLOCK:
        for i, j, (di, dj) in product(range(rows), range(columns + 1), _STEPS):
            if (i, j) in best and i + di <= rows and j + dj <= columns:
                mine, theirs = typed[i : i + di], standard[j : j + dj]
                is_known = " ".join(theirs) in known.get(" ".join(mine), ())
                cost = best[i, j][0] + (_KNOWN_COST if is_known else _cost(mine, theirs))
                if (i + di, j + dj) not in best or cost < best[i + di, j + dj][0]:
                    best[i + di, j + dj] = (cost, i, j)
    if (rows, columns) not in best:  # a rewrite, not a normalization: share the words out evenly
        return [
            list(standard[i * columns // rows : (i + 1) * columns // rows]) for i in range(rows)
        ]
    groups: list[list[str]] = [[] for _ in typed]
    i, j = rows, columns
    while i:
        _, before, start = best[i, j]
        groups[before] = list(standard[start:j])
        i, j = before, start
    return groups


def aligned_words(pair: Pair) -> Sequence[tuple[str, str]]:
    """(typed, standard) for each whitespace token."""
    if pair.words is not None:
        return pair.words
    typed = pair.original.split()
    return list(zip(typed, align(typed, pair.normalized.split()), strict=True))


def is_rewrite(pair: Pair) -> bool:
    """Whether the two sides have too little in common to be aligned word by word."""
    if pair.words is not None:
        return False
    typed, standard = (nfc(side).lower().split() for side in (pair.original, pair.normalized))
    if len(standard) > 6 * len(typed) or len(typed) > 3 * len(standard):
        return True
    words = [
        (skeleton(word), skeleton(group))
        for word, group in zip(typed, align(typed, standard), strict=True)
    ]
    alike = sum(2 * LCSseq.similarity(word, group) > len(word) for word, group in words)
    return len(typed) > 3 and 3 * alike < len(typed)


def to_examples(pairs: Iterable[Pair], tokenizer: Tokenizer) -> list[Example]:
    """Pairs as the model's own tokens."""
    return [
        example for example, _ in aligned_examples(list(pairs), tokenizer, {}) if example.tokens
    ]


def aligned_examples(
    pairs: Sequence[Pair], tokenizer: Tokenizer, known: Known
) -> list[tuple[Example, bool]]:
    """Each pair's example, and whether some of its words were left unlabelled as doubtful.

    Where abbreviations stand side by side, their letters may not say which words are whose. Then
    `known` does, and so do the pairs in which one of them stands alone.
    """
    if tokenizer.given is not tokenizer:
        return [(_as_given(pair, tokenizer.given), False) for pair in pairs]
    examples = [_recut(pair, tokenizer, known) for pair in pairs]
    senses = defaultdict(set, {spelling: set(phrases) for spelling, phrases in known.items()})
    for example in examples:
        crowded = {at for first in _shared_borders(example) for at in (first, first + 1)}
        for at, (token, target) in enumerate(zip(example.tokens, example.targets, strict=True)):
            if target and target != token.key and at not in crowded:
                senses[token.key].add(target)
    return [
        _without_doubts(
            _recut(pair, tokenizer, senses) if _shared_borders(example) else example, senses
        )
        for pair, example in zip(pairs, examples, strict=True)
    ]


def _shared_borders(example: Example) -> list[int]:
    """Where two changed tokens meet, and have more than two words to share between them."""
    words = [
        target.count(" ") + 1 if target and target != token.key else 0
        for token, target in zip(example.tokens, example.targets, strict=True)
    ]
    return [at for at, pair in enumerate(pairwise(words)) if min(pair) > 0 and max(pair) > 1]


def _without_doubts(example: Example, known: Known) -> tuple[Example, bool]:
    def is_sure(at: int) -> bool:
        key, target = example.tokens[at].key, example.targets[at] or ""
        firsts = "".join(skeleton(word)[:1] for word in target.split(" "))
        spelt_by_initials = " " in target and LCSseq.similarity(skeleton(key), firsts) == len(
            firsts
        )
        return target in known.get(key, ()) or spelt_by_initials

    doubtful = [at for at in _shared_borders(example) if not (is_sure(at) or is_sure(at + 1))]
    for at in doubtful:
        example.targets[at : at + 2] = [None, None]
    return example, bool(doubtful)


def _recut(pair: Pair, tokenizer: Tokenizer, known: Known) -> Example:
    """Changes to punctuation are not learned."""
    tokens = tokenizer.tokens(nfc(pair.original))
    standard = tokenizer.tokens(nfc(pair.normalized))
    words = {token.key for token in standard if token.editable or token.key.isdigit()}
    targets: list[str | None] = []
    aligned = align([token.key for token in tokens], [token.key for token in standard], known)
    for at, (token, group) in enumerate(zip(tokens, aligned, strict=True)):
        target = " ".join(word for word in group.split(" ") if word in words)
        merged = not group and at > 0 and targets[-1] not in (None, tokens[at - 1].key)
        targets.append(target if token.editable and (target or merged) else None)
    return Example(tokens, targets)


def _as_given(pair: Pair, tokenizer: Tokenizer) -> Example:
    example = Example([], [])
    for typed, standard in aligned_words(pair):
        if tokens := tokenizer.tokens(typed := nfc(typed)):
            rest, standard = typed[tokens[0].width :], nfc(standard)
            target = tokenizer.key(standard.removesuffix(rest)) or DELETED
            known = tokens[0].editable and standard.endswith(rest)
            example.tokens.extend(tokens)
            example.targets.extend([target if known else None] + [None] * (len(tokens) - 1))
    return example
