"""Regular expressions that rewrite a spelling. They vote, and the reranker weighs the vote."""

from collections.abc import Sequence
from pathlib import Path

import regex

from bytenorm.errors import BytenormError
from bytenorm.io.lines import read_lines
from bytenorm.io.saving import write_text
from bytenorm.text.repair import nfc

VIETNAMESE = Path(__file__).with_name("patterns.tsv")


class Patterns:
    def __init__(self, rules: Sequence[tuple[regex.Pattern[str], str]] = ()) -> None:
        self._rules = rules

    @classmethod
    def load(cls, *paths: Path) -> "Patterns":
        """Lines of `pattern<TAB>replacement`. A line that starts with # is a comment."""
        rules = []
        for path in paths:
            for number, line in enumerate(map(nfc, read_lines(path)), 1):
                if line.strip() and not line.startswith("#"):
                    rules.append(_rule(line, f"{path}, line {number}"))
        return cls(rules)

    def save(self, path: Path) -> None:
        lines = [f"{pattern.pattern}\t{replacement}\n" for pattern, replacement in self._rules]
        write_text(path, "".join(lines))

    def whole(self, spelling: str) -> list[str]:
        """What the rules that match all of the spelling make of it."""
        made = [match.expand(to) for rule, to in self._rules if (match := rule.fullmatch(spelling))]
        return [" ".join(text.split()) for text in made if text.strip() and text != spelling]

    def partial(self, spelling: str) -> list[str]:
        """What each rule makes of it, and what all make in turn. Few of these will be words."""
        made, stacked = [], spelling
        for rule, replacement in self._rules:
            if rule.search(stacked):
                made += [rule.sub(replacement, spelling), stacked := rule.sub(replacement, stacked)]
        return [text for text in dict.fromkeys(made) if text != spelling]


def _rule(line: str, where: str) -> tuple[regex.Pattern[str], str]:
    pattern, tab, replacement = (part.strip(" ") for part in line.partition("\t"))
    replacement = replacement.rstrip("\t ")
    if not (tab and pattern) or "\t" in replacement:
        raise BytenormError(f"{where}: expected pattern<TAB>replacement")
    try:
        rule = regex.compile(pattern)
        regex.compile(f"{pattern}|").sub(replacement, "")  # a group that the pattern lacks
    except (regex.error, IndexError) as error:
        raise BytenormError(
            f"{where}: not a regular expression and its replacement: {error}"
        ) from None
    return rule, replacement
