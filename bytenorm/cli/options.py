"""Options that several commands have."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bytenorm.errors import BytenormError

if TYPE_CHECKING:
    from bytenorm.infer.normalizer import Normalizer


def add_command(
    commands: Any, name: str, run: Callable[[argparse.Namespace], object], summary: str
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    return parser


def words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def add_columns_option(parser: Any) -> None:
    both = "original,normalized"
    parser.add_argument(
        "--columns", type=words, default=both, metavar="A,B", help=f"default: {both}"
    )


def _replacement(text: str) -> tuple[str, str]:
    typed, _, standard = text.rpartition("=")
    if not typed:
        raise argparse.ArgumentTypeError("write it as typed=standard")
    return typed, standard


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what to change")
    add = group.add_argument
    add("--model", metavar="FOLDER", help="a model folder (default: the shipped model)")
    add("--min-confidence", type=float, metavar="P", help="make no edit less sure than this")
    add(
        "--keep",
        type=words,
        action="extend",
        default=[],
        metavar="WORDS",
        help="leave these as typed (commas between)",
    )
    add(
        "--replace",
        type=_replacement,
        action="append",
        default=[],
        metavar="TYPED=STANDARD",
        help="your own replacement",
    )
    add(
        "--dictionary",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a file of your own replacements, or a corrected audit",
    )
    add(
        "--tone-style",
        choices=["hòa", "hoà", "old", "new"],
        help="old is hòa, new is hoà (default: as typed)",
    )
    add(
        "--skip",
        type=words,
        action="extend",
        default=[],
        metavar="KINDS",
        help="make no edits of these kinds",
    )
    add(
        "--tidy",
        action="store_true",
        help="also space punctuation, and add capitals and full stops",
    )
    add("--segmented", action="store_true", help="the text is word-segmented: nhân_viên phục_vụ")
    add("--no-rerank", action="store_true", help="let the network decide alone")
    add("--device", choices=["cpu", "cuda"], default="cpu", help="cuda suits ByT5 models")


def make_normalizer(args: argparse.Namespace, *, stored: bool = False) -> Normalizer:
    """With `stored`, the user's stored dictionary is used too, under what the options give."""
    from bytenorm.glossary.own import UserDictionary, accepted, read_entries
    from bytenorm.infer.normalizer import Normalizer

    replacements = UserDictionary().replacements() if stored else {}
    for path in args.dictionary:
        try:
            replacements |= accepted(read_entries(path))
        except BytenormError as error:
            error.option = None  # the command's file options are about its input
            raise
    return Normalizer(
        args.model,
        min_confidence=args.min_confidence,
        keep=args.keep,
        replacements=replacements | {word: word for word in args.keep} | dict(args.replace),
        tone_style={"old": "hòa", "new": "hoà"}.get(args.tone_style, args.tone_style),  # type: ignore[arg-type]
        skip=args.skip,
        tidy=args.tidy,
        rerank=not args.no_rerank,
        device=args.device,
        segmented=args.segmented,
    )


def add_llm_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "asking an LLM about unknown words (the key goes in BYTENORM_LLM_KEY)"
    )
    group.add_argument(
        "--llm-url", metavar="URL", help="an OpenAI-compatible API; or set BYTENORM_LLM_URL"
    )
    group.add_argument("--llm-model", metavar="NAME", help="or set BYTENORM_LLM_MODEL")
