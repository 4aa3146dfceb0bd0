"""The words around each doubtful token, with runs of uncertain tokens decoded jointly."""

import numpy as np

from bytenorm.infer.description import MOST_WORDS, Described
from bytenorm.lexicon.ngrams import Floats, Ints, Ngrams

_SETTLED = 0.98
_BEAM = 6
_CHOICES = 8
_NETWORK_WEIGHT = 0.5
_EXTRA_WORD = -2.0
_HOPELESS = -1e4


def surroundings(lattice: Described, chosen: Ints, ids: Ints, sentence: Ints) -> Ints:
    """For each candidate, the two words before it and the two after, given the others' choices."""
    lengths = np.ones(len(ids), np.int64)
    lengths[lattice.places] = lattice.lengths[chosen]
    ends = np.cumsum(lengths) + 2 * sentence + 2  # two edges, which are 0, around each sentence
    starts = ends - lengths
    stream = np.zeros(ends[-1] + 2, np.int64)
    stream[starts] = ids
    token, word = np.nonzero(np.arange(MOST_WORDS) < lattice.lengths[chosen, None])
    stream[starts[lattice.places[token]] + word] = lattice.words[chosen[token], word]
    places = lattice.places[lattice.owners]
    before, after = starts[places], ends[places + lattice.covers - 1]
    return stream.take(np.stack([before - 2, before - 1, after, after + 1], axis=1))


def decode_jointly(lattice: Described, ngrams: Ngrams, ids: Ints, sentence: Ints) -> Ints:
    """A first choice for each doubtful token, to serve as its neighbours' context.

    The network's own choice stands where it is sure. Where it is unsure of neighbouring tokens,
    as in text without diacritics, a beam search weighs it with the n-grams.
    """
    chosen = lattice.best(lattice.network)
    unsure = np.flatnonzero(lattice.network[chosen] < _SETTLED)
    places = lattice.places[unsure]
    follows = np.zeros(len(unsure) + 1, bool)
    follows[1:-1] = (np.diff(places) == 1) & (np.diff(sentence[places]) == 0)
    firsts, lasts = (
        np.flatnonzero(~follows[:-1] & follows[1:]),
        np.flatnonzero(follows[:-1] & ~follows[1:]),
    )
    if not len(firsts):
        return chosen
    longest_first = np.argsort(firsts - lasts, kind="stable")
    firsts, lasts = unsure[firsts[longest_first]], unsure[lasts[longest_first]]
    around = surroundings(lattice, chosen, ids, sentence)[lattice.starts]
    _search(
        lattice, ngrams, firsts, lasts - firsts + 1, around[firsts, :2], around[lasts, 2:], chosen
    )
    return chosen


def _mixed(ngrams: Ngrams, first: Ints, second: Ints, third: Ints) -> Floats:
    first, second, third = np.broadcast_arrays(first, second, third)
    scores, _ = ngrams.score(first.ravel(), second.ravel(), third.ravel())
    formal, colloquial = scores.T
    mixed: Floats = 0.7 * np.maximum(formal, colloquial) + 0.15 * (formal + colloquial)
    return mixed.reshape(first.shape)


def _shortlist(lattice: Described) -> tuple[Ints, Floats]:
    """Each doubtful token's likeliest candidates and their scores, padded with hopeless ones."""
    others = lattice.vote("dictionary") + lattice.vote("rules")
    scores = _NETWORK_WEIGHT * np.log(lattice.network + 0.01 * others + 2e-4)
    scores += _EXTRA_WORD * (lattice.lengths - 1)
    scores[lattice.covers > 1] += _HOPELESS
    order = np.lexsort((-scores, lattice.owners))
    ranks = lattice.starts[:, None] + np.arange(_CHOICES)
    ends = np.append(lattice.starts[1:], len(order))[:, None]
    rows = order[np.minimum(ranks, ends - 1)]
    return rows, np.where(ranks < ends, scores[rows], np.float32(_HOPELESS))


def _search(
    lattice: Described,
    ngrams: Ngrams,
    firsts: Ints,
    sizes: Ints,
    before: Ints,
    after: Ints,
    chosen: Ints,
) -> None:
    """All runs advance together, a token at a time. They come longest first."""
    shortlists, priors = _shortlist(lattice)
    scores = np.full((len(firsts), _BEAM), _HOPELESS, np.float32)
    scores[:, 0] = 0
    older, newer = (np.repeat(before[:, i : i + 1], _BEAM, axis=1) for i in (0, 1))
    paths = np.zeros((len(firsts), _BEAM, sizes[0]), np.int64)
    for step in range(sizes[0]):
        live = np.count_nonzero(sizes > step)
        runs, tokens = np.arange(live)[:, None], firsts[:live] + step
        options = shortlists[tokens]
        totals = _mixed(
            ngrams, older[:live, :, None], newer[:live, :, None], lattice.words[options, 0][:, None]
        )
        totals += scores[:live, :, None] + priors[tokens][:, None]
        totals = totals.reshape(live, -1)
        best = np.argsort(-totals, axis=1, kind="stable")[:, :_BEAM]
        beams, rows = best // _CHOICES, options[runs, best % _CHOICES]
        lengths = lattice.lengths[rows]
        older[:live] = np.where(lengths > 1, lattice.words[rows, lengths - 2], newer[runs, beams])
        newer[:live] = lattice.words[rows, lengths - 1]
        scores[:live] = totals[runs, best]
        paths[:live] = paths[runs, beams]
        paths[:live, :, step] = rows
    scores += _mixed(ngrams, older, newer, after[:, :1]) + _mixed(
        ngrams, newer, after[:, :1], after[:, 1:]
    )
    run, place = np.nonzero(np.arange(sizes[0]) < sizes[:, None])
    chosen[firsts[run] + place] = paths[run, scores.argmax(axis=1)[run], place]
