"""What the terminal shows during and after a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bytenorm.files.work import Tally

_MOST_LISTED = 10


@contextmanager
def progress_bar(*, shown: bool) -> Iterator[Callable[[Tally, int, int], None] | None]:
    if not shown:
        yield None
        return
    from tqdm import tqdm

    with tqdm(unit="B", unit_scale=True, leave=False) as bar:

        def show(tally: Tally, read: int, size: int) -> None:
            bar.total = size or None
            bar.set_postfix_str(f"{tally.texts:,} texts", refresh=False)
            bar.update(max(read - bar.n, 0))

        yield show


def printable(text: str) -> str:
    """So that what a file holds can't steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def summary(tally: Tally) -> str:
    lines = [f"{tally.texts:,} texts, {tally.changed:,} changed, {tally.edits:,} edits"]
    for (typed, standard), count in tally.replacements.most_common(_MOST_LISTED):
        lines.append(printable(f"{count:>9,}  {typed} → {standard}"))
    if tally.skipped:
        listed = ", ".join(tally.skipped[:_MOST_LISTED])
        lines.append(printable(f"{len(tally.skipped):,} skipped, in no known format: {listed}"))
    return "\n".join(lines)
