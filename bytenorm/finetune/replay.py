"""Make up sentences from a model's n-grams, since its training text doesn't come with it."""

import numpy as np

from bytenorm.lexicon.ngrams import COLLOQUIAL, FORMAL, NOTHING, Floats, Ints, Ngrams
from bytenorm.lexicon.terms import CLASSES, COMMA, EDGE, NUMBER, STOP

_WORDS = 2500
_FOLLOWERS = 96
_LONGEST = 18
_WRITTEN = {EDGE: "", STOP: ".", COMMA: ",", NUMBER: "2"}


def invent_sentences(ngrams: Ngrams, count: int, seed: int) -> list[str]:
    """A quarter are formal. Each word is drawn from the likeliest followers of the one before."""
    random = np.random.default_rng(seed)
    words = [_WRITTEN.get(word, word) for word in ngrams.words[:_WORDS]]
    ids = np.array([at for at, word in enumerate(words) if word not in CLASSES])
    sentences = []
    for model, size in ((FORMAL, count // 4), (COLLOQUIAL, count - count // 4)):
        followers = np.zeros((len(words), min(_FOLLOWERS, len(ids))), np.int64)
        for word in ids:
            scores = _scores(ngrams, model, np.array([NOTHING - 1]), word[None], ids[None])
            followers[word] = ids[np.argsort(-scores[0])[:_FOLLOWERS]]
        rows = np.zeros((size, _LONGEST + 2), np.int64)
        for at in range(2, _LONGEST + 2):
            options = followers[rows[:, at - 1]]
            scores = _scores(ngrams, model, rows[:, at - 2], rows[:, at - 1], options)
            drawn = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
            rows[:, at] = options[np.arange(size), drawn]
        for row in rows[:, 2:].tolist():
            sentences.append(" ".join(words[word] for word in row[: [*row, 0].index(0)]))
    return [sentence for sentence in sentences if sentence]


def _scores(ngrams: Ngrams, model: int, first: Ints, second: Ints, options: Ints) -> Floats:
    before = (np.repeat(ids, options.shape[1]) for ids in (first, second))
    return ngrams.score(next(before), next(before), options.ravel())[0][:, model].reshape(
        options.shape
    )
