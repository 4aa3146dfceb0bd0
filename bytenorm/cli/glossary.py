"""`lookup` and `dictionary`."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bytenorm.cli.options import add_command, add_llm_options
from bytenorm.errors import BytenormError

if TYPE_CHECKING:
    from bytenorm.glossary.lookup import Explained, Lookup

_MARKS = {
    "dictionary": "{share:.0%}",
    "inventory": "",
    "guess": "a guess, {share:.0%}",
    "user": "from your dictionary",
    "llm": "from an LLM, unchecked; `bytenorm dictionary accept` puts it to use",
}


def add_commands(commands: Any) -> None:
    parser = add_command(
        commands, "lookup", _lookup, "what a spelling means, or how a word gets spelt"
    )
    parser.add_argument("word", nargs="+")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--model", metavar="FOLDER")
    add_llm_options(parser)

    parser = add_command(commands, "dictionary", _dictionary, "change your own dictionary")
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser(
        "add", help="add a replacement; give a word twice to keep it as typed"
    ).add_argument
    add("spelling")
    add("standard", nargs="+")
    add("--note", default="")
    actions.add_parser("remove", help="remove an entry").add_argument("spelling")
    actions.add_parser("accept", help="put an LLM's entry to use").add_argument("spelling")
    add = actions.add_parser(
        "import", help="add the entries of a TSV, CSV or xlsx file"
    ).add_argument
    add("file", type=Path)
    add("--encoding", default="utf-8")
    add = actions.add_parser(
        "export", help="write all entries to a .tsv, .csv or .xlsx file, or list them"
    ).add_argument
    add("file", type=Path, nargs="?")
    add("--overwrite", action="store_true")


def _lookup(args: argparse.Namespace) -> None:
    from bytenorm.glossary.llm import Llm
    from bytenorm.glossary.lookup import lookup
    from bytenorm.infer.normalizer import Normalizer

    found = lookup(
        " ".join(args.word), Normalizer(args.model), llm=Llm.named(args.llm_url, args.llm_model)
    )
    print(json.dumps(found.to_dict(), ensure_ascii=False) if args.json else _described(found))
    if found.llm_error:
        raise BytenormError(found.llm_error)


def _described(found: Lookup) -> str:
    lines = [f"{found.word}: a standard word" if found.standard else found.word, *_notes(found)]
    for meaning in (*found.meanings, *found.other_senses):
        standard = "(left as typed)" if meaning.standard == found.word else meaning.standard
        marks = filter(None, (_MARKS[meaning.source].format(share=meaning.share), meaning.field))
        lines += [f"  {standard}  [{', '.join(marks)}]", *_notes(meaning)]
        if meaning.other_spellings and meaning.standard != found.word:
            lines.append(f"      also spelt {', '.join(meaning.other_spellings)}")
    if found.spellings:
        lines.append(f"  spelt {', '.join(found.spellings)}")
    return "\n".join(
        lines if len(lines) > 1 or found.standard else [f"{found.word}: unknown, and no guess"]
    )


def _notes(word: Explained) -> list[str]:
    notes = " · ".join(filter(None, (word.definition, word.gloss, word.example)))
    return [f"      {notes}{' (model-labelled)' if word.model_labelled else ''}"] if notes else []


def _dictionary(args: argparse.Namespace) -> None:
    from bytenorm.glossary.own import UserDictionary, read_entries
    from bytenorm.glossary.sheet import check_ending, format_sheet, write_sheet
    from bytenorm.io.saving import check_free

    dictionary = UserDictionary()
    match args.action:
        case "add":
            dictionary.add(args.spelling, " ".join(args.standard), args.note)
        case "remove":
            dictionary.remove(args.spelling)
        case "accept":
            dictionary.accept(args.spelling)
        case "import":
            entries = read_entries(args.file, args.encoding)
            for old in dictionary.merge(entries.values()):
                print(f"replaced {old.spelling} → {old.standard}")
            print(f"{len(entries)} entries imported into {dictionary.path}")
        case _ if args.file:
            check_ending(args.file)
            check_free(args.file, args.overwrite)
            write_sheet(args.file, dictionary.file().rows())
        case _:
            print(format_sheet(dictionary.file().rows()), end="")
