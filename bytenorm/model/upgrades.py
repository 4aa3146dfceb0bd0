"""Bring the config of an older model folder up to the present format, in memory."""

from dataclasses import asdict
from typing import Any

from bytenorm.model.contract import Contract, Thresholds

# What format 1 left to the code. These lists describe stored models, so they never change.
_INPUTS = {"compact": ("spellings", "keys", "index", "window"), "byt5": ("ids", "spans")}
_SOURCES = "keep decoder dictionary comments rules patterns phrases"
_EVIDENCE = """
    labelled labelled_total mined rules_chance distance added_letters same_skeleton same_initial
    joins same_but_case is_abbreviation is_stretch is_diacritics is_typing is_spacing
    candidate.formal candidate.colloquial candidate.foreign candidate.syllables candidate.unknown
    candidate.ascii candidate.not_letters candidate.letters candidate.words candidate.changed
    candidate.meant candidate.kept candidate.cased
    typed.formal typed.colloquial typed.foreign typed.syllables typed.unknown
    typed.ascii typed.not_letters typed.letters typed.words typed.changed
    typed.meant typed.kept typed.cased
    own.formal own.colloquial rest.formal rest.colloquial first.formal first.colloquial
    next.formal next.colloquial trigrams.formal trigrams.colloquial network chosen
    over_keep.formal over_keep.colloquial over_keep.mixed over_keep.network
    under_best.formal under_best.colloquial under_best.mixed under_best.network
    detection capital capitals sentence.words
    sentence.ascii sentence.odd sentence.foreign sentence.capital sentence.capitals
    sentence.digit sentence.stop sentence.doubt
    before.word before.ascii before.odd before.foreign before.capital before.capitals
    before.digit before.stop before.doubt before.exists
    after.word after.ascii after.odd after.foreign after.capital after.capitals
    after.digit after.stop after.doubt after.exists
"""
_THRESHOLDS = Thresholds(
    min_confidence=0.4, doubt=0.0109869426, suspect_doubt=0.0009110512, misfit=1.0, shortlist=1e-4
)


def format_1_contract(backbone: str, vietnamese: bool) -> Contract:
    return Contract(
        inputs=_INPUTS[backbone],
        heads=("detection", "decoder"),
        doubts=("detection", "ngrams") if vietnamese else ("detection",),
        vetoes=("symbol", "hyphen") if vietnamese else (),
        sources=tuple(_SOURCES.split()),
        evidence=tuple(_EVIDENCE.split()),
        thresholds=_THRESHOLDS,
    )


def upgraded(fields: dict[str, Any], version: int) -> dict[str, Any]:
    if version == 1:
        contract = format_1_contract(fields["backbone"], fields["profile"]["syllables"])
        return fields | {"contract": asdict(contract)}
    return fields
