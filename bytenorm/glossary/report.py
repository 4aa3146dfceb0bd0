"""An audit as a table that the user corrects and gives back as a dictionary."""

import os
from collections.abc import Iterable
from pathlib import Path

from bytenorm.files.audit import Finding
from bytenorm.glossary.own import AUDIT_COLUMNS
from bytenorm.glossary.sheet import Cells, check_ending, write_sheet

_ADVICE = (
    "# To correct a row, fill in its standard. To leave a spelling as typed, repeat it there. "
    "Rows with no standard change nothing."
)
_EXAMPLES = ("example 1", "example 2", "example 3")


def write_audit(path: str | os.PathLike[str], findings: Iterable[Finding]) -> None:
    """Write a run's `audit` as .xlsx, .csv or .tsv. Until it is corrected, it has no entries."""
    check_ending(Path(path))
    header = [*AUDIT_COLUMNS, *_EXAMPLES]
    wide = range(AUDIT_COLUMNS.index("readings"), len(header))
    write_sheet(Path(path), [[_ADVICE], header, *map(_row, findings)], wide)


def _row(finding: Finding) -> Cells:
    readings = list(finding.rivals)
    if finding.written is not None and finding.confidence is not None:
        readings.insert(0, (finding.written, finding.confidence))
    cells: dict[str, str | float] = {
        "spelling": finding.spelling,
        "written": finding.written or "",
        "standard": "",
        "count": finding.count,
        "confidence": "" if finding.confidence is None else finding.confidence,
        "readings": ", ".join(f"{text} ({chance:.0%})" for text, chance in readings),
    }
    examples = [*finding.examples, *[""] * (len(_EXAMPLES) - len(finding.examples))]
    return [*(cells[name] for name in AUDIT_COLUMNS), *examples]
