"""What a model was trained with, by name. The code gives each model just what it names."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from bytenorm.errors import BytenormError


@dataclass(frozen=True)
class Thresholds:
    """Each is a probability."""

    min_confidence: float = 0.4
    """The default for `Normalizer`."""
    as_typed: float = 1.0
    """At that confidence or above, a word that is likelier than this to be right is left."""
    doubt: float = 0.011
    """A token gets candidates when the detection head is this sure that it needs a change."""
    suspect_doubt: float = 0.0009
    """The same, for a spelling that is rare, or that the labelled pairs often change."""
    misfit: float = 0.2
    """It gets them too when it is this likely to be the wrong word in densely noised text."""
    shortlist: float = 0.002
    """A candidate that the network finds less likely than this is not reranked."""


@dataclass(frozen=True)
class Contract:
    inputs: tuple[str, ...]
    """The arrays that the encoder takes, in order."""
    heads: tuple[str, ...]
    """What the network has: `detection` and `decoder`, and perhaps `choice`."""
    doubts: tuple[str, ...]
    """What can put a token in doubt: `detection`, `misfit` and `ngrams`."""
    vetoes: tuple[str, ...]
    """Rules that overrule the model. An older one has more, since it can't weigh them."""
    sources: tuple[str, ...]
    """What proposes candidates, in the order of the reranker's votes."""
    evidence: tuple[str, ...]
    """The reranker's other columns, in order."""
    thresholds: Thresholds

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Contract":
        check_names("part of a contract", fields, cls.__dataclass_fields__)
        check_names("threshold", fields["thresholds"], Thresholds.__dataclass_fields__)
        lists = {part: tuple(names) for part, names in fields.items() if part != "thresholds"}
        return cls(**lists, thresholds=Thresholds(**fields["thresholds"]))


def check_names(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise BytenormError(
                f"the model needs the {what} {name!r}, which this bytenorm doesn't know; "
                "upgrade bytenorm"
            )
