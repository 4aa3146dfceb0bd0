"""What each spelling has been seen to mean, and how often."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bytenorm.io.saving import write_text
from bytenorm.text.examples import Example

Senses = dict[str, dict[str, int]]

_HEADER = "spelling\tstandard\tlabelled\tmined"


@dataclass(frozen=True)
class Dictionary:
    labelled: Senses
    """Counts in labelled pairs. A spelling that was left alone is its own sense."""
    mined: Senses = field(default_factory=dict)
    """Counts estimated from unlabelled text."""

    @classmethod
    def count(cls, examples: Iterable[Example], mined: Senses | None = None) -> "Dictionary":
        pairs = Counter(pair for example in examples for pair in example.labelled())
        labelled: Senses = defaultdict(dict)
        for (spelling, standard), count in pairs.most_common():
            if standard:
                labelled[spelling][standard] = count
        # A word that was seen once and left alone says little, and may be somebody's name.
        kept = {word: senses for word, senses in labelled.items() if senses != {word: 1}}
        return cls(kept, mined or {})

    def changed_share(self, spelling: str) -> float:
        senses = self.labelled.get(spelling, {})
        total = sum(senses.values())
        return (total - senses.get(spelling, 0)) / (total + 1)

    def save(self, path: Path) -> None:
        rows = [_HEADER]
        for spelling in sorted(self.labelled.keys() | self.mined.keys()):
            labelled, mined = self.labelled.get(spelling, {}), self.mined.get(spelling, {})
            rows += [
                f"{spelling}\t{standard}\t{labelled.get(standard, 0)}\t{mined.get(standard, 0)}"
                for standard in labelled | mined
            ]
        write_text(path, "\n".join(rows) + "\n")

    @classmethod
    def load(cls, path: Path) -> "Dictionary":
        dictionary = cls({}, {})
        for row in path.read_text("utf-8").splitlines()[1:]:
            spelling, standard, *counts = row.split("\t")
            for senses, count in zip((dictionary.labelled, dictionary.mined), counts, strict=True):
                if count != "0":
                    senses.setdefault(spelling, {})[standard] = int(count)
        return dictionary
