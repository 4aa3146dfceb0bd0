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
            help="a text; with -o, a file (default: standard input)",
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
        add = parser.add_argument_group("files").add_argument
        add("-o", "--output", metavar="OUT", help="the file to write, or - for standard output")
        add("--column", help="the column or key that has the text")
        add("--into", metavar="NAME", help="the new column's name (default: COLUMN_normalized)")
        add("--sheet", help="the worksheet, if several have the column")
        add("--format", help="text, csv, tsv, jsonl, parquet, xlsx or norm (default: by its name)")
        add(
            "--encoding", default="utf-8", help="of a file with no byte order mark (default: utf-8)"
        )
        add("--overwrite", action="store_true", help="replace files that are already there")
        add(
            "--report",
            type=Path,
            metavar="FILE",
            help="list unresolved spellings as a dictionary to approve",
        )
        add("--workers", type=int, metavar="N", help="processes (default: one for each core)")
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
    about_file = args.output or args.column or args.format or args.report
    if about_file or args.text == ["-"] or not (args.text or sys.stdin.isatty()):
        if len(args.text) > 1:
            raise BytenormError("give one file at a time")
        _convert(args, rewriter)
    elif args.text:
        from bytenorm.files.plain import explained

        text = " ".join(args.text)
        [result], _ = work([text])
        print(explained(result) if args.edits else result[0])
        if os.path.isfile(text) and not args.quiet:
            print(
                "bytenorm: that was taken as text; to read the file, add -o OUT, or -o -",
                file=sys.stderr,
            )
    else:
        from bytenorm.cli.prompt import converse

        converse(work)


def _convert(args: argparse.Namespace, rewriter: Any) -> None:
    from bytenorm.cli.progress import progress_bar, summary
    from bytenorm.files.convert import normalize_file
    from bytenorm.files.workers import available_cores
    from bytenorm.glossary.report import write_report
    from bytenorm.io.saving import check_free

    source, output = args.text[0] if args.text else "-", args.output or "-"
    if args.report:
        if args.report.resolve() in (Path(source).resolve(), Path(output).resolve()):
            raise BytenormError("the report needs a file of its own")
        if not args.report.resolve().parent.is_dir():
            raise BytenormError(f"can't write {args.report}: there is no such folder")
        check_free(args.report, args.overwrite)
    names = (
        "column",
        "into",
        "edits",
        "only_diacritics",
        "format",
        "encoding",
        "sheet",
        "overwrite",
    )
    with progress_bar(shown=output != "-" and sys.stderr.isatty() and not args.quiet) as progress:
        tally = normalize_file(
            source,
            output,
            rewriter,
            unresolved=bool(args.report),
            workers=available_cores() if args.workers is None else args.workers,
            progress=progress,
            **{name: getattr(args, name) for name in names},
        )
    if args.report:
        write_report(args.report, tally.unresolved, rewriter)
    if output != "-" and not args.quiet:
        print(summary(tally), file=sys.stderr)
