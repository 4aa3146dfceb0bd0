"""`normalize`, `restore` and `speak`."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bytenorm.cli.options import add_command, add_model_options, make_normalizer
from bytenorm.errors import BytenormError

if TYPE_CHECKING:
    from bytenorm.files.work import Rewriter

_ABOUT_FILES = ("output", "column", "into", "sheet", "header_row", "format", "audit", "report")


def add_commands(commands: Any) -> None:
    for name, summary in (
        ("normalize", "normalize a text, standard input or a file"),
        ("restore", "add missing diacritics, and change nothing else"),
        ("speak", "write numbers, dates and symbols as they are said"),
    ):
        parser = add_command(commands, name, _run, summary)
        parser.set_defaults(only_diacritics=name == "restore", language=None)
        add = parser.add_argument
        add(
            "text",
            nargs="*",
            metavar="TEXT|FILE",
            help="a text; with -o, files or a folder (default: standard input)",
        )
        add(
            "--json",
            "--edits",
            dest="edits",
            action="store_true",
            help="give the edits too, as JSON",
        )
        if name == "speak":
            _add_spoken_options(parser)
        add_model_options(parser)
        add(
            "--no-stored-dictionary",
            action="store_true",
            help="ignore what `bytenorm dictionary` holds",
        )
        _add_file_options(parser, with_audit=name != "speak")


def _add_file_options(parser: argparse.ArgumentParser, *, with_audit: bool) -> None:
    group = parser.add_argument_group("files")
    add = group.add_argument
    add(
        "-o",
        "--output",
        metavar="OUT",
        help="the file or folder to write, or - for standard output",
    )
    add(
        "--column",
        action="append",
        help="a column or key that has text; a.b goes into JSON. May be repeated",
    )
    add(
        "--into",
        action="append",
        metavar="NAME",
        help="each new column's name (default: COLUMN_normalized)",
    )
    add("--sheet", help="the worksheet, if several could be meant")
    header = group.add_mutually_exclusive_group().add_argument
    header("--header-row", type=int, metavar="N", help="the row that names the columns, from 1")
    header(
        "--no-header",
        dest="header_row",
        action="store_const",
        const=0,
        help="the first row is data, and columns go by their numbers",
    )
    add(
        "--format",
        help="text, csv, tsv, json, jsonl, parquet, xlsx, norm or conll (default: by its name)",
    )
    add("--encoding", default="utf-8", help="of a file with no byte order mark (default: utf-8)")
    add("--overwrite", action="store_true", help="replace files that are already there")
    parser.set_defaults(audit=None, report=None)
    if with_audit:
        add(
            "--audit",
            type=Path,
            metavar="FILE",
            help="list each replacement, riskiest first, and the unresolved spellings, "
            "in an .xlsx, .csv or .tsv file to correct and give back as --dictionary",
        )
        add(
            "--report", type=Path, metavar="FILE", help="the same, of the unresolved spellings only"
        )
    add(
        "--workers",
        type=int,
        metavar="N",
        help="processes (default: one for each core, or for a GPU)",
    )
    add("-q", "--quiet", action="store_true", help="no progress bar or summary")


def _add_spoken_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(language="vi")
    add = parser.add_argument
    add("--language", default="vi", choices=["vi", "zh", "uz"], help="default: vi")
    add("--style", choices=["northern", "southern"], help="for Vietnamese (default: northern)")
    add("--rules", metavar="FILE", help="your own readings, which win")
    add("--classifier", metavar="FILE", help="one that you trained")
    add("--no-lexical", action="store_true", help="don't make Vietnamese standard first")


def _rewriter(args: argparse.Namespace) -> Rewriter:
    stored = not args.no_stored_dictionary
    if not args.language:
        return make_normalizer(args, stored=stored)
    from bytenorm.spoken.speaker import Speaker

    lexical = args.language == "vi" and not args.no_lexical
    return Speaker(
        args.language,
        style=args.style,
        normalizer=make_normalizer(args, stored=stored) if lexical else None,
        lexical=lexical,
        rules=args.rules,
        model=args.classifier,
    )


def _run(args: argparse.Namespace) -> None:
    from bytenorm.files.work import Work

    rewriter = _rewriter(args)
    work = Work(rewriter, args.only_diacritics, args.edits)
    # Only an option makes the argument a file's name: a comment may look like one.
    about_file = any(getattr(args, name) is not None for name in _ABOUT_FILES)
    if about_file or args.text == ["-"] or not (args.text or sys.stdin.isatty()):
        _convert(args, rewriter)
    elif args.text:
        from bytenorm.files.plain import explained

        text = " ".join(args.text)
        [result] = work([text]).results
        print(explained(result) if args.edits else result[0])
        if all(map(os.path.exists, args.text)) and not args.quiet:
            print(
                "bytenorm: that was taken as text; to read the file, add -o OUT, or -o -",
                file=sys.stderr,
            )
    else:
        from bytenorm.cli.prompt import converse

        converse(work)


def _convert(args: argparse.Namespace, rewriter: Rewriter) -> None:
    from bytenorm.cli.progress import progress_bar, summary
    from bytenorm.files.convert import normalize_file
    from bytenorm.files.workers import available_cores
    from bytenorm.glossary.report import write_audit

    sources, output = args.text or ["-"], args.output or "-"
    usual_workers = 1 if args.device == "cuda" else available_cores()  # each would load the GPU
    _check_audits(args, [*sources, output, *args.dictionary])
    with progress_bar(shown=output != "-" and sys.stderr.isatty() and not args.quiet) as progress:
        tally = normalize_file(
            sources if len(sources) > 1 else sources[0],
            output,
            rewriter,
            column=args.column,
            into=args.into,
            edits=args.edits,
            only_diacritics=args.only_diacritics,
            format=args.format,
            encoding=args.encoding,
            sheet=args.sheet,
            header_row=args.header_row,
            overwrite=args.overwrite,
            audit=bool(args.audit or args.report),
            workers=usual_workers if args.workers is None else args.workers,
            progress=progress,
        )
    if args.audit:
        write_audit(args.audit, tally.audit)
    if args.report:
        write_audit(args.report, [found for found in tally.audit if found.written is None])
    if output != "-" and not args.quiet:
        print(summary(tally), file=sys.stderr)


def _check_audits(args: argparse.Namespace, others: list[str]) -> None:
    """Before the run, which may be long."""
    from bytenorm.glossary.own import UserDictionary
    from bytenorm.glossary.sheet import check_ending
    from bytenorm.io.saving import check_free

    taken = {Path(other).resolve() for other in [*others, str(UserDictionary().path)]}
    for path in filter(None, (args.audit, args.report)):
        if path.resolve() in taken or path.is_dir():
            raise BytenormError(f"can't write {path}: an audit or report needs a file of its own")
        if not path.resolve().parent.is_dir():
            raise BytenormError(f"can't write {path}: there is no such folder", "cant_write")
        check_ending(path)
        check_free(path, args.overwrite)
        taken.add(path.resolve())
