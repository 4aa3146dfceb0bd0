"""Spoken form: accuracy beside the peers that are installed, and speed.

BYTENORM_DATA=DATA python -m benchmarks.spoken [cases] [classes] [real] [speed] [--misses]
"""

import argparse
import os
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import regex

from bytenorm.io.lines import read_lines
from bytenorm.spoken.classifier import Classifier, load_classifier
from bytenorm.spoken.labelled import Labelled, Mark, read_labelled, same_name
from bytenorm.spoken.numerals import plain
from bytenorm.spoken.packs import LANGUAGES, load_pack
from bytenorm.spoken.scoring import Outcome, outcomes
from bytenorm.spoken.speaker import Speaker
from bytenorm.text.repair import nfc

System = Callable[[str], str]

TABLES = Path(__file__).parents[1] / "tests" / "spoken"
PEERS = {"vi": ("sea-g2p", "vietnormalizer"), "zh": ("wetext",), "uz": ()}
CASE_FILES = ("vi/nemo", "vi/sea-g2p", "zh/nemo", "zh/wetext", "uz/haidar", "uz/navai")
UZBEK_TABLES = ("uz-held-out-new.tsv", "uz-held-out.tsv")
_SHORT_PAIR = regex.compile(r"\d\d?[/.-]\d\d?")


def _rows(path: Path) -> Iterator[list[str]]:
    return (line.split("\t") for line in read_lines(path) if line and not line.startswith("# "))


@cache
def _folds(language: str) -> list[tuple[regex.Pattern[str], str]]:
    edge = r"\b" * (language != "zh")
    return [
        (regex.compile(f"{edge}(?:{these}){edge}"), same)
        for name, these, same, _ in _rows(TABLES / "folds.tsv")
        if name == language
    ]


def fold(text: str, language: str) -> str:
    """Without case, width, punctuation or spaces, and with one of each set of equal conventions."""
    text = regex.sub("[ʻʼ‘’'`]", "", unicodedata.normalize("NFKC", text).lower())
    # The signs that have a reading stay, so leaving one unread is a miss.
    text = regex.sub(r"(?:(?![%&@‰])[\p{P}\s])+", " " * (language != "zh"), text)
    for pattern, same in _folds(language):
        text = pattern.sub(same, text)
    return text.replace(" ", "")


def load_system(name: str, language: str) -> System:
    if name == "sea-g2p":
        normalizer = import_module("sea_g2p").Normalizer(language)
        return lambda text: str(regex.sub("</?en>", "", normalizer.normalize(text)))
    if name == "vietnormalizer":
        normalizer = import_module(name).VietnameseNormalizer(enable_transliteration=False)
    elif name == "wetext":
        normalizer = import_module(name).Normalizer(lang=language, operator="tn")
    else:
        return Speaker(language, lexical=False).speak
    return lambda text: str(normalizer.normalize(text))


@cache
def systems(language: str) -> dict[str, System]:
    found = {"bytenorm": load_system("bytenorm", language)}
    for name in PEERS[language]:
        with suppress(metadata.PackageNotFoundError):
            label = f"{name} {metadata.version(name)}"
            found[label] = load_system(name, language)
    return found


def case_results(data: Path, name: str, system: System) -> list[tuple[bool, bool, str]]:
    """For each row: whether it counts, whether the system is right, and a line to show."""
    language, source = name.split("/")
    rows = _rows(TABLES / "left-out.tsv")
    left_out = {int(n) for file, lines, _ in rows if file == name for n in lines.split()}
    results = []
    for number, line in enumerate(read_lines(data / language / f"cases-{source}.tsv"), 1):
        written, spoken, _ = line.split("\t")
        said = system(written)
        right = fold(said, language) == fold(spoken, language)
        results.append((number not in left_out, right, f"{number}\t{written}\t{spoken}\t{said}"))
    return results


def _share(rights: list[bool]) -> str:
    return f"{sum(rights) / len(rights):.2%} of {len(rights):,}"


def cases(data: Path, misses: bool) -> None:
    for name in CASE_FILES:
        for label, system in systems(name[:2]).items():
            results = case_results(data, name, system)
            kept = _share([right for counts, right, _ in results if counts])
            every = _share([right for _, right, _ in results])
            print(f"{name:<12}{label:<22}{kept:>15}   with no row left out: {every}")
            for counts, right, line in results:
                if misses and label == "bytenorm" and counts and not right:
                    print(f"    {line}")


def held_out(data: Path, language: str, table: str = UZBEK_TABLES[0]) -> list[Labelled]:
    pack = load_pack(language)
    if language == "vi":
        return read_labelled(data / "vi/classes.bio", pack, ["test"])
    if language == "zh":
        return read_labelled(data / "zh/classes-test.jsonl", pack)
    lines = {name: list(read_lines(data / f"uz/{name}.txt")) for name in ("news", "wikipedia")}
    return [
        Labelled(plain(nfc(lines[name][int(line) - 1])), [Mark(int(a), int(b), label)], same_name)
        for name, line, a, b, label in _rows(TABLES / table)
    ]


class RealSpan(NamedTuple):
    text: str
    start: int
    end: int
    kind: str
    population: int
    """How many spans of its kind there were to draw from."""
    answers: list[str]


def real_spans(data: Path) -> list[RealSpan]:
    """The labelled spans of Vietnamese forums and shops."""
    folder = data.parent / "social"
    lines = {name: list(read_lines(folder / f"{name}.txt.xz")) for name in ("forums", "shops")}
    return [
        RealSpan(nfc(lines[name][int(line) - 1]), int(a), int(b), kind, int(n), words.split("|"))
        for name, line, a, b, kind, n, words in _rows(TABLES / "vi-held-out.tsv")
    ]


def says_rightly(system: System, span: RealSpan) -> bool:
    """Whether the right words are said more often than with the span's characters taken out."""
    without = f"{span.text[: span.start]}chi{span.text[span.end :]}"
    said, said_without = (fold(system(text), "vi") for text in (span.text, without))
    answers = [fold(answer, "vi") for answer in span.answers]
    return any(said.count(answer) > said_without.count(answer) for answer in answers)


def real(data: Path, misses: bool) -> None:
    spans = real_spans(data)
    drawn = Counter(span.kind for span in spans)
    weights = [span.population / drawn[span.kind] for span in spans]
    for label, system in systems("vi").items():
        rights = [says_rightly(system, span) for span in spans]
        weighted = fmean(rights, weights)
        print(f"vi real spans  {label:<22}{_share(rights)}; weighted by kind: {weighted:.2%}")
        for span, right in zip(spans, rights, strict=True):
            if misses and label == "bytenorm" and not right:
                print(
                    f"    {span.answers[0]}\t{span.text[max(span.start - 20, 0) : span.end + 20]}"
                )


def short_pairs(results: list[Outcome]) -> list[Outcome]:
    """With one or two digits on each side, only the context says whether it is a date."""
    return [o for o in results if _SHORT_PAIR.fullmatch(o.text[o.mark.start : o.mark.end])]


def date_or_not(results: list[Outcome]) -> list[bool]:
    return [(each.reading == "date") == (each.mark.label == "DAY") for each in results]


def _sounds_right(outcome: Outcome) -> bool:
    """One digit is the same word as a CARDINAL and as a DIGIT."""
    start, end, label = outcome.mark
    alike = label in ("CARDINAL", "DIGIT") and outcome.reading in ("cardinal", "digits")
    return outcome.right or (alike and end - start == 1)


def _peer_date_or_not(system: System, results: list[Outcome]) -> list[bool]:
    """A peer read a pair as a date if it says "tháng" less often with the pair taken out."""
    return [
        (system(o.text).count("tháng") > system(rest).count("tháng")) == (o.mark.label == "DAY")
        for o in results
        for rest in [f"{o.text[: o.mark.start]}0{o.text[o.mark.end :]}"]
    ]


def classes(data: Path, misses: bool) -> None:
    for language, table in [("vi", ""), ("zh", ""), *(("uz", name) for name in UZBEK_TABLES)]:
        sentences = held_out(data, language, table)
        print(table or language)
        choosers: dict[str, Classifier | None] = {"rules alone": None}
        for label, classifier in (choosers | {"bytenorm": load_classifier(language)}).items():
            results = list(outcomes(sentences, load_pack(language), classifier))
            print(f"{language} class       {label:<22}{_share([each.right for each in results])}")
            if language == "zh":
                print(f"zh audible     {label:<22}{_share(list(map(_sounds_right, results)))}")
            if language == "vi":
                short, every = _share(date_or_not(short_pairs(results))), date_or_not(results)
                print(f"vi date or not {label:<22}{short}; pairs of any length: {_share(every)}")
        for label, system in list(systems(language).items())[1:] if language == "vi" else ():
            rights = _peer_date_or_not(system, short_pairs(results))
            print(f"vi date or not {label:<22}{_share(rights)}")
        for text, (start, end, gold), reading, right in results if misses else ():
            if not right:
                print(f"    {gold}\t{reading}\t{text[max(start - 20, 0) : end + 20]}")


def _sentences(data: Path, language: str) -> list[str]:
    """Nearly every one has a number in it, which running text seldom does."""
    if language != "uz":
        return [each.text for each in held_out(data, language)]
    lines = read_lines(data / "uz/news.txt")
    found = (each for line in lines for each in regex.split(r"(?<=[.!?]) (?=\p{Lu})", line))
    return [each for each in found if regex.search(r"\d", each)]


def _seconds(name: str, language: str, texts: list[str]) -> float:
    """To read each text once, after loading."""
    system = load_system(name, language)
    system("1")
    start = time.perf_counter()
    if name == "bytenorm":
        Speaker(language, lexical=False).speak(texts)
    elif name == "sea-g2p":
        import_module("sea_g2p").Normalizer(language).normalize(texts)
    else:
        list(map(system, texts))
    return time.perf_counter() - start


def speed(data: Path, misses: bool) -> None:
    for language in LANGUAGES:
        texts = _sentences(data, language)
        for label in systems(language):
            rates = []
            for processes in (1, 2):
                shares = [texts[first::processes] for first in range(processes)]
                with ProcessPoolExecutor(processes) as pool:
                    jobs = [pool.submit(_seconds, label.split()[0], language, s) for s in shares]
                    rates.append(len(texts) / max(job.result() for job in jobs))
            one, two = (f"{rate:,.0f}" for rate in rates)
            print(f"{language} {label:<22}{one:>8} sentences/s; in two processes {two}")


def main() -> None:
    # Speed comes first, while the caches are cold.
    parts = {"speed": speed, "cases": cases, "classes": classes, "real": real}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; default: all")
    parser.add_argument("--misses", action="store_true", help="list what bytenorm gets wrong")
    args = parser.parse_args()
    if set(args.parts) - set(parts) or "BYTENORM_DATA" not in os.environ:
        parser.error(f"set BYTENORM_DATA to the data folder, and choose from {', '.join(parts)}")
    for name, part in parts.items():
        if name in (args.parts or parts):
            part(Path(os.environ["BYTENORM_DATA"], "spoken"), args.misses)


if __name__ == "__main__":
    main()
