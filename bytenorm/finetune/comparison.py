"""What adapting changed: on the user's own held-out pairs, and on sentences of ours."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bytenorm.corpora.marked import Mark, Marked, read_marked
from bytenorm.evaluation.layout import table
from bytenorm.evaluation.marked import Tally, judge
from bytenorm.infer.normalizer import Normalizer
from bytenorm.text.edits import Edit, token_starts
from bytenorm.text.examples import Example
from bytenorm.text.tokens import Tokenizer

BUILT_IN = Path(__file__).with_name("everyday.tsv")
_MOST_CHANGES = 15


def compare(before: Normalizer, after: Normalizer, held_out: Sequence[Example]) -> str:
    sets = {"your held-out pairs": list(map(_as_marked, held_out))}
    if before.config.profile.is_vietnamese:
        sets["built-in sentences"] = read_marked(BUILT_IN)
    rows, changes = [["", "", "needed edits made", "wrong edits"]], []
    for name, sentences in sets.items():
        if not sentences:
            continue
        old, new = (model.explain(each.text for each in sentences) for model in (before, after))
        for title, when, edits in (
            (f"{name} ({len(sentences)})", "before", old),
            ("", "after", new),
        ):
            tally = _tally(sentences, edits)
            rows.append([title, when, f"{tally.made_rightly} of {tally.needed}", str(tally.wrong)])
        changed = _changes(old, new).most_common(_MOST_CHANGES)
        changes += ["", f"Changed in {name}:"] if changed else []
        changes += [f"  {typed}: {was} → {now} ({count})" for (typed, was, now), count in changed]
    return "\n".join([table(rows), *changes])


def _as_marked(example: Example) -> Marked:
    words = [token.text for token in example.tokens]
    marks = (
        Mark(start, start + len(word), example.answers(at))
        for at, (word, start) in enumerate(zip(words, token_starts(words), strict=False))
        if example.needs_change(at) is not False
    )
    return Marked(" ".join(words), tuple(marks))


def _tally(sentences: Sequence[Marked], edits: Sequence[Sequence[Edit]]) -> Tally:
    key = Tokenizer().key
    return Tally.total(judge(*each, key)[1] for each in zip(sentences, edits, strict=True))


def _changes(
    old: Sequence[Sequence[Edit]], new: Sequence[Sequence[Edit]]
) -> Counter[tuple[str, str, str]]:
    """How often a spelling that became one thing now becomes another."""
    changes: Counter[tuple[str, str, str]] = Counter()
    for edits in zip(old, new, strict=True):
        was, now = ({(e.start, e.original): e.replacement for e in each} for each in edits)
        for start, typed in was | now:
            results = was.get((start, typed), typed), now.get((start, typed), typed)
            if results[0] != results[1]:
                changes[typed, *results] += 1
    return changes
