"""Two rounds of edits, the second made on the first's output, as one."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bytenorm.text.edits import Edit, apply_edits


def stacked(text: str, first: Sequence[Edit], between: str, second: Sequence[Edit]) -> list[Edit]:
    """Edits to `text`. `first` makes `between` of it, and `second` are edits to that.

    Edits that overlap become one, which is of the second round's kind.
    """
    merged, shift = [], 0
    for start, end, earlier, later in _overlapping(first, second):
        growth = sum(len(edit.replacement) - len(edit.original) for edit in earlier)
        if later:
            moved = [replace(e, start=e.start - start, end=e.end - start) for e in later]
            head, tail = between[start : later[0].start], between[later[0].end : end]
            others = later[0].alternatives if len(later) == 1 else ()
            merged.append(
                replace(
                    later[0],
                    start=start - shift,
                    end=end - shift - growth,
                    original=text[start - shift : end - shift - growth],
                    replacement=apply_edits(between[start:end], moved),
                    confidence=min(edit.confidence for edit in (*earlier, *later)),
                    alternatives=tuple((head + words + tail, chance) for words, chance in others),
                )
            )
        else:
            merged += earlier
        shift += growth
    return merged


def _overlapping(
    first: Sequence[Edit], second: Sequence[Edit]
) -> Iterator[tuple[int, int, list[Edit], list[Edit]]]:
    """Each stretch of the text between the rounds, with the edits of both that touch it."""
    placed, shift = [], 0
    for edit in first:
        placed.append((edit.start + shift, edit.start + shift + len(edit.replacement), 0, edit))
        shift += len(edit.replacement) - len(edit.original)
    placed += [(edit.start, edit.end, 1, edit) for edit in second]
    waiting = deque(sorted(placed, key=lambda each: each[:3]))
    while waiting:
        start, end, turn, edit = waiting.popleft()
        rounds: tuple[list[Edit], list[Edit]] = [], []
        rounds[turn].append(edit)
        while waiting and waiting[0][0] < end:
            _, stop, turn, edit = waiting.popleft()
            rounds[turn].append(edit)
            end = max(end, stop)
        yield start, end, *rounds
