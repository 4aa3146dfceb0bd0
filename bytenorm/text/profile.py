"""What a model needs to know of its language before it sees a token."""

from dataclasses import dataclass
from typing import Literal

from bytenorm.text.protected import PATTERNS


@dataclass(frozen=True)
class Profile:
    """The defaults are Vietnamese."""

    letters: str = r"\p{Latin}"
    """What words are made of, as the inside of a regular expression's character class."""
    protected: tuple[str, ...] = tuple(PATTERNS)
    """The kinds of span to leave alone."""
    fold_case: bool = True
    """Replacements take the case of what was typed. If false, the model corrects case."""
    syllables: bool = True
    """Words are Vietnamese syllables: repair damaged ones, and count `hòa` and `hoà` as one."""
    given: Literal["cut", "peel", "whole"] = "cut"
    """Ready-made tokens are cut like any text, or lose closing punctuation, or stay whole."""

    @property
    def is_vietnamese(self) -> bool:
        """It then has a lexicon, noise, repairs and guards of its own."""
        return self.syllables
