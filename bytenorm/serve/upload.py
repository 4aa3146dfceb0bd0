"""An uploaded table, previewed or normalized into xlsx. A worker does the work, in a folder."""

import tempfile
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from bytenorm.errors import BytenormError
from bytenorm.files.convert import normalize_file
from bytenorm.files.preview import preview_file
from bytenorm.files.work import Tally, Work
from bytenorm.glossary.report import write_audit
from bytenorm.serve.refusals import Refusal, json_bytes
from bytenorm.serve.workers import Progress, Workers

LARGEST_UNPACKED = 200 << 20

_ENDINGS = (".csv", ".tsv", ".xlsx")
_MOST_REPLACEMENTS = 1000  # in a report's list; the audit's workbook has them all

Step = Callable[[Path, Progress], bytes]
"""What to make of the file."""


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    async def through(
        self, step: Step, workers: Workers, listener: Progress | None = None
    ) -> bytes:
        """The folder is the server's, so that no text is left on disk if the worker is killed."""
        ending = Path(self.name).suffix.lower()
        if ending not in _ENDINGS:
            cause = "the file's name must end in .csv, .tsv or .xlsx"
            raise Refusal(422, "unsupported_format", cause, {"ending": ending})
        with tempfile.TemporaryDirectory(prefix="bytenorm-", ignore_cleanup_errors=True) as folder:
            source = Path(folder, f"upload{ending}")
            source.write_bytes(self.content)
            return await workers.run(partial(_in_folder, step, source, self.name), listener)


def _in_folder(step: Step, source: Path, name: str, progress: Progress) -> bytes:
    usual, tempfile.tempdir = tempfile.tempdir, str(source.parent)  # for libraries' own files
    try:
        _check_unpacked_size(source)
        return step(source, progress)
    except BytenormError as error:
        message = str(error).replace(str(source), name)
        raise Refusal(422, error.code, message, error.details) from None
    finally:
        tempfile.tempdir = usual


def _check_unpacked_size(source: Path) -> None:
    size = 0
    with suppress(Exception), ZipFile(source) as book:  # the reader says what is wrong with it
        size = sum(entry.file_size for entry in book.infolist())
    if size > LARGEST_UNPACKED:
        cause = f"it unpacks to over {LARGEST_UNPACKED >> 20} MiB; use the command line"
        raise Refusal(413, "too_large", cause)


def preview(encoding: str, source: Path, _: Progress) -> bytes:
    sheets = preview_file(source, encoding=encoding)
    return json_bytes({"sheets": [asdict(sheet) for sheet in sheets]})


@dataclass(frozen=True)
class Cleaning:
    work: Work
    columns: list[str | int]
    sheet: str | None
    header_row: int | None
    encoding: str

    def workbook(self, source: Path, progress: Progress) -> bytes:
        output, _ = self._normalize(source, progress, audit=False)
        return output.read_bytes()

    def report(self, source: Path, progress: Progress) -> bytes:
        """The workbook, the summary and the audit, as JSON."""
        output, tally = self._normalize(source, progress, audit=True)
        findings = tally.audit
        write_audit(audit := source.with_name("audit.xlsx"), findings)
        replacements = [each for each in findings if each.written is not None]
        unresolved = [each for each in findings if each.written is None]
        report: dict[str, Any] = {
            "texts": tally.texts,
            "changed": tally.changed,
            "edits": tally.edits,
            "audit": list(map(asdict, replacements[:_MOST_REPLACEMENTS] + unresolved)),
            "workbook": b64encode(output.read_bytes()).decode(),
            "audit_workbook": b64encode(audit.read_bytes()).decode(),
        }
        return json_bytes(report)

    def _normalize(self, source: Path, progress: Progress, *, audit: bool) -> tuple[Path, Tally]:
        output = source.with_name("normalized.xlsx")
        return output, normalize_file(
            source,
            output,
            self.work.rewriter,
            column=self.columns or None,
            sheet=self.sheet,
            header_row=self.header_row,
            encoding=self.encoding,
            only_diacritics=self.work.only_diacritics,
            audit=audit,
            progress=lambda _, done, total: progress(done / max(total, 1)),
        )
