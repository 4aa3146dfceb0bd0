"""Stream unlabelled text of any size, from files or the Hugging Face Hub, and read word lists."""

import glob
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from bytenorm.corpora.named import locate
from bytenorm.corpora.pairs import read_pairs
from bytenorm.errors import BytenormError, needs_extra
from bytenorm.io.headers import find_columns, no_such_columns
from bytenorm.io.lines import file_lines, format_of, read_lines
from bytenorm.io.tables import Table
from bytenorm.text.repair import nfc

HUB, WORDFREQ = "hub:", "wordfreq:"

_BUILDERS = {".jsonl": "json", ".parquet": "parquet", ".arrow": "arrow"}
_MOST_WORDS = 200_000


def stream_text(source: str, column: str = "text", subset: str | None = None) -> Iterator[str]:
    """Each line, or each row's `column`. Of a `.norm` file, the standard side."""
    if source.startswith(HUB):
        return _dataset(source, column, lambda: _streamed(source.removeprefix(HUB), name=subset))
    path = locate(source)
    if path.is_dir():
        return _dataset(source, column, lambda: _folder(path, subset))
    match format_of(path):
        case ending if ending in _BUILDERS:
            return _dataset(
                source,
                column,
                lambda: _streamed(_BUILDERS[ending], data_files=glob.escape(str(path))),
            )
        case ".csv" | ".tsv":
            return (text for _, [text] in Table(file_lines(path), str(path), [column]).records())
        case ".norm":
            return (pair.normalized for pair in read_pairs(path))
    return read_lines(path)


def _streamed(path: str, **where: str | None) -> Any:
    from datasets import load_dataset

    return load_dataset(path, **where, split="train", streaming=True)


def _folder(path: Path, subset: str | None) -> Any:
    """One in the Hub's layout, or one that `save_to_disk` wrote."""
    from datasets import DatasetDict, load_from_disk

    if not any((path / name).is_file() for name in ("state.json", "dataset_dict.json")):
        return _streamed(str(path), name=subset)
    saved = load_from_disk(str(path))
    return saved["train"] if isinstance(saved, DatasetDict) else saved


def _dataset(source: str, column: str, load: Callable[[], Any]) -> Iterator[str]:
    with needs_extra("train"):
        import_module("datasets")
    try:
        for batch in load().iter(256):
            if not (places := find_columns(list(batch), [column], source)):
                raise no_such_columns(source, [column], list(batch))
            yield from (text for text in list(batch.values())[places[0]] if isinstance(text, str))
    except BytenormError:
        raise
    except Exception as error:  # its own, the hub's, Arrow's and the HTTP client's
        raise BytenormError(f"can't read {source}: {' '.join(str(error).split()):.300}") from None


def read_words(source: str) -> dict[str, float]:
    """Lower-case words with their frequencies: wordfreq's, or a file's, one a line."""
    if source.startswith(WORDFREQ):
        with needs_extra("train"):
            import wordfreq
        language = source.removeprefix(WORDFREQ)
        if not has_words(language):
            raise BytenormError(f"wordfreq has no list for {language!r}; give a file of words")
        counts = dict(islice(wordfreq.get_frequency_dict(language).items(), _MOST_WORDS))
    else:
        counts = _listed(locate(source))
    total = sum(counts.values())
    commonest = sorted(counts, key=counts.__getitem__, reverse=True)[:_MOST_WORDS]
    return {word: counts[word] / total for word in commonest}


def has_words(language: str) -> bool:
    """Whether wordfreq has this language, or one that it counts as the same."""
    with needs_extra("train"):
        import wordfreq
    try:
        return bool(wordfreq.get_frequency_list(language))
    except (LookupError, ValueError):
        return False


def _listed(path: Path) -> dict[str, float]:
    counts: dict[str, float] = {}
    for number, line in enumerate(read_lines(path), 1):
        match nfc(line).lower().split():
            case [word]:
                counts[word] = counts.get(word, 0) + 1
            case [word, count] if count.isdecimal():
                counts[word] = counts.get(word, 0) + max(int(count), 1)
            case [_, *_]:
                raise BytenormError(
                    f"{path}, line {number}: expected a word, and perhaps its count"
                )
    if not counts:
        raise BytenormError(f"{path} holds no words")
    return counts
