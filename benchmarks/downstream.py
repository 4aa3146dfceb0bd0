"""Does normalizing help a classifier? The same one learns from raw, MFR-normalized and our text.

It is a linear SVM on TF-IDF of words and pairs of words. Each seed draws its own training rows,
with replacement where all are used, and the three texts share them.
"""

import argparse
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from bytenorm import Normalizer
from bytenorm.corpora.named import locate
from bytenorm.evaluation.layout import table
from bytenorm.evaluation.systems import Gold, most_frequent_replacement
from bytenorm.io.lines import file_lines
from bytenorm.io.tables import Table

SETS = ("vihsd", "vsmec", "vispam")
_FEW_ROWS = 1000
_RESAMPLES = 200

Labels = NDArray[np.str_]


def read(name: str, split: str) -> tuple[list[str], Labels]:
    path = locate(f"downstream/{name}/{split}.csv.xz")
    rows = [cells for _, cells in Table(file_lines(path), str(path), ["text", "label"]).records()]
    return [text for text, _ in rows], np.array([label for _, label in rows])


def predictions(
    train: Sequence[str], labels: Labels, test: Sequence[str], size: int | None, seed: int
) -> Labels:
    rows = np.random.default_rng(seed).choice(len(train), size or len(train), replace=not size)
    words = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", ngram_range=(1, 2), sublinear_tf=True)
    classifier = LinearSVC(C=0.5, class_weight="balanced", random_state=seed)
    classifier.fit(words.fit_transform([train[row] for row in rows]), labels[rows])
    predicted: Labels = classifier.predict(words.transform(test))
    return predicted


def macro_f1(gold: Labels, runs: Sequence[Labels]) -> NDArray[np.float64]:
    """Over all the runs together. After the first, each is for a resampling of runs and rows."""
    classes, random = np.unique(gold), np.random.default_rng(0)
    right, guessed = classes.searchsorted(gold), classes.searchsorted(np.stack(runs))
    draws = [(np.arange(len(runs)), np.arange(len(gold)))]
    draws += [
        (random.integers(len(runs), size=len(runs)), random.integers(len(gold), size=len(gold)))
        for _ in range(_RESAMPLES)
    ]
    return np.array(
        [
            100
            * f1_score(
                np.tile(right[rows], len(runs)), guessed[seeds][:, rows].ravel(), average="macro"
            )
            for seeds, rows in draws
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds, pairs = range(parser.parse_args().seeds), Gold.read("multilexnorm/vi/train")
    ways: dict[str, Callable[[list[str]], list[str]]] = {
        "raw": list,
        "MFR": lambda texts: list(
            map(" ".join, most_frequent_replacement(pairs, [t.split() for t in texts]))
        ),
        "bytenorm": Normalizer().normalize,
    }
    rows = [["set", "rows", *ways, "bytenorm - raw, 95% interval"]]
    for name in SETS:
        (train, labels), (test, gold) = read(name, "train"), read(name, "test")
        texts = [(way(train), way(test)) for way in ways.values()]
        for size in (None, _FEW_ROWS):
            scores = [
                macro_f1(gold, [predictions(seen, labels, unseen, size, seed) for seed in seeds])
                for seen, unseen in texts
            ]
            gain, *resampled = scores[-1] - scores[0]
            low, high = np.percentile(resampled, [2.5, 97.5])
            shown = (f"{each[0]:.1f}" for each in scores)
            rows.append(
                [name, f"{size or len(train):,}", *shown, f"{gain:+.1f} [{low:.1f}, {high:.1f}]"]
            )
    print(table(rows))


if __name__ == "__main__":
    main()
