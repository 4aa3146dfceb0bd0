"""The accuracy figures of the docs. ViLexNorm's test split is not among them."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator

from benchmarks.inputs import REVIEWS
from bytenorm import Normalizer, evaluate
from bytenorm.corpora.named import locate
from bytenorm.evaluation.restoration import restoration
from bytenorm.evaluation.systems import Gold
from bytenorm.io.lines import read_lines
from bytenorm.text.repair import nfc

DEV = "multilexnorm/vi/dev"
HELD_OUT = [f"heldout/{name}.txt" for name in ("news", "wikipedia", "dialogue")]
_LEFT_OUT = 25  # as in configs/shipped.toml
_SENSES = {
    "sản phẩm": "sp",
    "nhân viên": "nv",
    "phục vụ": "pv",
    "sử dụng": "sd",
    "bảo hành": "bh",
    "khuyến mãi": "km",
    "chuyển khoản": "ck",
}


def scores(normalizer: Normalizer, data: str = DEV) -> dict[str, float]:
    found = evaluate(data, normalizer, samples=0).scores["bytenorm"]
    return {metric: score.value for metric, score in found.items() if score}


def dev(normalizer: Normalizer) -> Iterator[str]:
    yield str(evaluate(DEV, normalizer))
    alone = scores(normalizer.with_options(rerank=False))
    yield f"the network alone: ERR {alone['err_word_aligned']:.2f}"
    for least in (0.2, 0.4, 0.6, 0.8, 0.9, 0.95):
        found = scores(normalizer.with_options(min_confidence=least))
        shown = ("precision", "recall", "err_word_aligned", "integrity")
        yield f"at {least}: " + ", ".join(f"{name} {found[name]:.2f}" for name in shown)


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


def senses(normalizer: Normalizer) -> Iterator[str]:
    """Reviews that training left out, with one phrase abbreviated wherever it occurs."""
    reviews = [nfc(line) for line in read_lines(locate(REVIEWS))][_LEFT_OUT - 1 :: _LEFT_OUT]
    totals = Counter[bool]()
    for phrase, short in _SENSES.items():
        split = [re.split(rf"(?i)\b{phrase}\b", review) for review in reviews]
        split = [pieces for pieces in split if len(pieces) > 1]
        right = Counter[bool]()
        for pieces, edits in zip(split, normalizer.explain(map(short.join, split)), strict=True):
            made = {edit.start: edit.replacement.lower() for edit in edits}
            starts = (len(short.join(pieces[:at])) for at in range(1, len(pieces)))
            right.update(made.get(start) == phrase for start in starts)
        totals += right
        yield f"{short} for {phrase}: {right[True]} of {right.total()}"
    yield f"all: {100 * totals[True] / totals.total():.1f}% of {totals.total():,}"


def main() -> None:
    parts = {part.__name__: part for part in (dev, integrity, restore, senses)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--model")
    args = parser.parse_args()
    for name in args.only:
        for line in parts[name](Normalizer(args.model)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
