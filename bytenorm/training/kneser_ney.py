"""Estimate the n-gram models: interpolated Kneser-Ney, pruned to a budget."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from bytenorm.lexicon.ngrams import (
    ABSENT,
    BITS,
    FORMAL,
    NOTHING,
    SLOTS,
    STEP,
    Ints,
    Ngrams,
    place,
)
from bytenorm.lexicon.terms import CLASSES, UNKNOWN
from bytenorm.training.counts import Counts, group

_Reals = NDArray[np.float64]

_DISCOUNT = 0.75
_MOST_WORDS = 40_000
_LOAD = 0.9
_COLLOQUIAL_SHARE = 0.4


def estimate_ngrams(
    texts: Sequence[Counts], listed: Mapping[str, float], budget: int, least: int
) -> Ngrams:
    """At most `budget` entries, none of which was seen fewer than `least` times.

    `texts` are formal, colloquial and foreign. `listed` gives the frequencies of a word list.
    """
    words = list(dict.fromkeys([*_vocabulary(texts, least), *listed]))
    counts = np.array([[text.words.get(word, 0) for text in texts] for word in words]) + 0.5
    unigrams = counts / counts.sum(axis=0)
    if listed:
        shares = np.array([listed.get(word, 1e-9) for word in words])
        trust = (counts[:, :-1] - 0.5).sum(axis=0) / (counts[:, :-1].sum(axis=0) + 1e4)
        trust[FORMAL] /= 2
        unigrams[:, :-1] = trust * unigrams[:, :-1] + (1 - trust) * shares[:, None]
    # The unknown word is one rare word, not all of them together.
    unigrams[words.index(UNKNOWN)] = unigrams.min(axis=0)

    room = int(0.85 * budget)  # the rest is for backoff weights
    formal, colloquial = (text.under(words) for text in texts[:2])
    casual = _estimate(*colloquial, unigrams[:, 1], int(_COLLOQUIAL_SHARE * room), least)
    edited = _estimate(*formal, unigrams[:, 0], room - len(casual[0]) // 2, least)
    fingerprints, values = _table([edited[:3], casual[:3]], budget)
    backoffs = np.log(np.stack([edited[3], casual[3]], axis=1))
    return Ngrams(
        words,
        np.log(unigrams).astype(np.float32),
        backoffs.astype(np.float32),
        fingerprints,
        values,
    )


def _vocabulary(texts: Sequence[Counts], least: int) -> list[str]:
    shares: dict[str, float] = {}
    for text in texts:
        size = sum(text.words.values())
        for word, count in text.words.items():
            if count >= max(least, 1) and word not in CLASSES:
                shares[word] = shares.get(word, 0.0) + count / size
    return CLASSES + sorted(shares, key=shares.__getitem__, reverse=True)[:_MOST_WORDS]


def _estimate(
    trigrams: Ints, count3: Ints, unigrams: _Reals, room: int, least: int
) -> tuple[Ints, _Reals, _Reals, _Reals]:
    """The kept keys, their probabilities and their worth, and each word's backoff weight."""
    bigrams, count2, below = group(trigrams & ((1 << 2 * BITS) - 1), count3)
    contexts, total3, context = group(trigrams >> BITS, count3)
    first, last = bigrams >> BITS, bigrams & NOTHING
    plain2 = count2 / np.bincount(first, count2)[first]

    # An n-gram is worth its count times how far it is from what a shorter one would say.
    worth3 = count3 * np.abs(np.log(count3 / total3[context] / plain2[below]))
    worth2 = 2 * count2 * np.abs(np.log(plain2 / unigrams[last]))
    unknown = CLASSES.index(UNKNOWN)
    worth3[(count3 < least) | (last[below] == unknown)] = 0
    worth2[(count2 < least) | (last == unknown)] = 0
    worths = np.concatenate([worth3[worth3 > 0], worth2[worth2 > 0]])
    bar = np.partition(worths, -room)[-room] if len(worths) > room > 0 else 0.0
    keep3, keep2 = worth3 > bar, worth2 > bar

    # Kneser-Ney counts a kept trigram once below it; a pruned one hands down its whole count.
    count2 = np.bincount(below, np.where(keep3, 1, count3)).astype(np.int64)
    own2 = keep2 * (count2 - _DISCOUNT) / np.bincount(first, count2)[first]
    backoff2 = 1.0 - np.bincount(first, own2, len(unigrams))
    chance2 = own2 + backoff2[first] * unigrams[last]
    own3 = keep3 * (count3 - _DISCOUNT) / total3[context]
    backoff3 = 1.0 - np.bincount(context, own3)
    chance3 = own3 + backoff3[context] * chance2[below]
    backed = backoff3 < np.exp(-STEP)
    return (
        np.concatenate(
            [
                trigrams[keep3],
                bigrams[keep2] | (NOTHING << 2 * BITS),
                (contexts[backed] << BITS) | NOTHING,
            ]
        ),
        np.concatenate([chance3[keep3], chance2[keep2], backoff3[backed]]),
        np.concatenate(
            [worth3[keep3], worth2[keep2], np.bincount(context, keep3 * worth3)[backed]]
        ),
        backoff2.astype(np.float64),
    )


def _table(
    models: Sequence[tuple[Ints, _Reals, _Reals]], budget: int
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """Buckets of fingerprints, each with a byte for each model. Full buckets keep the best."""
    keys = np.unique(np.concatenate([model[0] for model in models]))
    stored = np.full((len(keys), len(models)), ABSENT, np.uint8)
    worth = np.zeros(len(keys))
    for column, (mine, chances, worths) in enumerate(models):
        rows = np.searchsorted(keys, mine)
        stored[rows, column] = np.clip(np.round(-np.log(chances) / STEP), 0, ABSENT - 1)
        worth[rows] += worths / max(worths.sum(), 1e-9)
    size = max(min(budget, int(2 * len(keys) / _LOAD)) // SLOTS, 1)
    buckets, prints = place(keys, size)
    order = np.lexsort((-worth, buckets))
    _, firsts = np.unique((buckets[order] << 16) | prints[order], return_index=True)
    order = order[np.sort(firsts)]  # a fingerprint stands once in its bucket
    slots = np.arange(len(order)) - np.searchsorted(buckets[order], buckets[order])
    order, slots = order[slots < SLOTS], slots[slots < SLOTS]
    fingerprints = np.zeros((size, SLOTS), np.uint16)
    fingerprints[buckets[order], slots] = prints[order]
    values = np.full((size * SLOTS + 1, len(models)), ABSENT, np.uint8)
    values[buckets[order] * SLOTS + slots] = stored[order]
    return fingerprints, values
