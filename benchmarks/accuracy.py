"""The accuracy figures of the docs. ViLexNorm's test split is not among them."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from benchmarks import senses as abbreviated
from benchmarks.inputs import HELD_OUT, left_out
from bytenorm import Normalizer
from bytenorm.corpora.named import locate
from bytenorm.corpora.places import read_wards
from bytenorm.evaluation.marked import ALL, Tally
from bytenorm.evaluation.report import evaluate_marked, evaluate_pairs
from bytenorm.evaluation.restoration import restoration
from bytenorm.evaluation.systems import Gold
from bytenorm.io.lines import read_lines
from bytenorm.text.repair import nfc
from bytenorm.text.syllables import strip_diacritics
from bytenorm.text.tokens import Tokenizer

DEV, WILD, TYPOS = "multilexnorm/vi/dev", "wild/dev.tsv", "typos/wikipedia.csv"
_SAMPLES = 1000
_COST_OF_A_WRONG_EDIT = 3  # missed ones
_SURNAMES = frozenset("Nguyễn Trần Lê Phạm Hoàng Huỳnh Phan Vũ Võ Đặng Bùi Đỗ Ngô Đinh".split())


def scores(normalizer: Normalizer, data: str = DEV) -> dict[str, float]:
    found = evaluate_pairs(data, normalizer).scores["bytenorm"]
    return {metric: score.value for metric, score in found.items() if score}


def wild_tally(normalizer: Normalizer) -> Tally:
    return evaluate_marked(WILD, normalizer).counts[ALL]


def describe(tally: Tally) -> str:
    wrong, made = 100 * tally.wrong / tally.edits, 100 * tally.made_rightly / tally.needed
    return f"wrong edits {wrong:.2f}, needed edits made {made:.2f}"


def wild(normalizer: Normalizer) -> Iterator[str]:
    yield str(evaluate_marked(WILD, normalizer, samples=_SAMPLES))


def dev(normalizer: Normalizer) -> Iterator[str]:
    yield str(evaluate_pairs(DEV, normalizer, samples=_SAMPLES))
    alone = scores(normalizer.with_options(rerank=False, min_confidence=0.4))
    yield f"the network alone, at 0.4: ERR {alone['err_word_aligned']:.2f}"


def confidence(normalizer: Normalizer) -> Iterator[str]:
    for least in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95):
        strict = normalizer.with_options(min_confidence=least)
        found, tally = scores(strict), wild_tally(strict)
        cost = _COST_OF_A_WRONG_EDIT * tally.wrong + tally.needed - tally.made_rightly
        shown = (
            f"{name} {found[name]:.2f}" for name in ("precision", "recall", "err_word_aligned")
        )
        yield f"at {least}: {describe(tally)}, cost {cost}; on ViLexNorm, {', '.join(shown)}"


def typos(normalizer: Normalizer) -> Iterator[str]:
    counts = evaluate_pairs(TYPOS, normalizer).counts["bytenorm"]
    detected = counts.made - counts.harmed
    yield f"{TYPOS}: ERR {100 * (counts.right - counts.harmed) / counts.needed:.2f}"
    yield f"    detection F1 {200 * detected / (counts.made + counts.needed):.2f}"
    yield f"    {counts.made - counts.right} of {counts.made} edits are wrong"


def integrity(normalizer: Normalizer) -> Iterator[str]:
    texts = {name: Gold.read(name).standard for name in (*HELD_OUT, "multilexnorm/en/dev")}
    for name, sentences in texts.items():
        right = " ".join(map(" ".join, sentences)).split()
        source = [" ".join(sentence).split() for sentence in sentences]
        output = [word for sentence in normalizer.normalize_tokens(source) for word in sentence]
        changed = Counter(f"{a} → {b}" for a, b in zip(right, output, strict=True) if a != b)
        yield f"{name}: integrity {100 - 100 * changed.total() / len(right):.3f}"
        yield f"    {changed.total()} of {len(right):,}: {dict(changed.most_common(100))}"


def restore(normalizer: Normalizer) -> Iterator[str]:
    for name in (*HELD_OUT, DEV):
        found = restoration(Gold.read(name), normalizer)
        yield f"{name}: " + ", ".join(f"{way} {share:.2f}" for way, share in found.items())


def names(normalizer: Normalizer) -> Iterator[str]:
    wards = [", ".join(ward) for ward in left_out(read_wards("places.tsv"))]
    yield f"addresses of {len(wards)} wards left out: {_wholly_restored(normalizer, wards):.1f}%"
    people = sorted(set(_full_names()))
    for case in (str.title, str.upper):
        share = _wholly_restored(normalizer, list(map(case, people)))
        yield f"{len(people)} full names, {case.__name__}: {share:.1f}%"


def _wholly_restored(normalizer: Normalizer, texts: Sequence[str]) -> float:
    key = Tokenizer().key
    restored = normalizer.restore_diacritics(map(strip_diacritics, texts))
    return 100 * sum(key(a) == key(b) for a, b in zip(texts, restored, strict=True)) / len(texts)


def _full_names() -> Iterator[str]:
    """Three or four capitalized words that start with a common surname, in held-out text."""
    for line in (line for name in HELD_OUT for line in read_lines(locate(name))):
        words = [token.text for token in Tokenizer().tokens(nfc(line))]
        for at, word in enumerate(words):
            if word in _SURNAMES and not (at and words[at - 1].istitle()):
                name = list(takewhile(lambda each: each.istitle() and len(each) > 1, words[at:]))
                if len(name) in (3, 4):
                    yield " ".join(name)


def senses(normalizer: Normalizer) -> Iterator[str]:
    for listed in (abbreviated.inventory_senses, abbreviated.withheld_senses):
        found = abbreviated.outcomes(normalizer, listed())
        shares = ", ".join(
            f"{name} {share:.1f}" for name, share in abbreviated.summary(found).items()
        )
        cases = sum(each.total() for each in found.values())
        yield f"{listed.__name__}, {len(found):,} in {cases:,} sentences: {shares}"


def main() -> None:
    every: tuple[Callable[[Normalizer], Iterator[str]], ...]
    every = wild, dev, confidence, senses, typos, integrity, restore, names
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--model")
    args = parser.parse_args()
    for name in args.only:
        for line in parts[name](Normalizer(args.model)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
