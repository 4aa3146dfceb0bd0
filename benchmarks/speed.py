"""Time every interface beside the rivals, in one run. The machine should be idle."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from benchmarks.inputs import COMMENTS, distinct_lines
from bytenorm import Normalizer
from bytenorm.files.workers import available_cores
from bytenorm.noise.noiser import Noiser
from bytenorm.noise.rates import Rates
from bytenorm.text.examples import Example
from bytenorm.text.syllables import strip_diacritics

Rows = Iterator[tuple[str, str]]

_CLI = ("-m", "bytenorm")
_PACKAGES = "numpy onnxruntime torch transformers underthesea pyvi".split()
# In a small process of its own, since a child's peak starts from its parent's size.
_METER = """import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(bool(status))"""


def run(*arguments: str | Path) -> tuple[float, float]:
    """The seconds that Python takes with these arguments, and its largest process's peak in MB."""
    command = [sys.executable, "-c", _METER, sys.executable, *arguments]
    seconds, peak = subprocess.check_output(command).split()
    return float(seconds), float(peak)


def start_up(_: list[str]) -> Rows:
    for name, arguments in {
        "import bytenorm": ("-c", "import bytenorm"),
        "bytenorm --help": (*_CLI, "--help"),
        "process start to first sentence": (*_CLI, "normalize", "ko bít nữa, để hỏi mn xem"),
    }.items():
        seconds, peak = sorted(run(*arguments) for _ in range(5))[2]
        yield name, f"{seconds:.2f} s, {peak:.0f} MB"


def files(texts: list[str]) -> Rows:
    import pandas

    frame = pandas.DataFrame({"id": range(len(texts)), "text": texts})
    as_text = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}  # "=))"
    writers: dict[str, Any] = {
        "txt": lambda path: path.write_text("\n".join(texts), "utf-8"),
        "csv": partial(frame.to_csv, index=False),
        "jsonl": partial(frame.to_json, orient="records", lines=True, force_ascii=False),
        "parquet": frame.to_parquet,
        "xlsx": partial(frame.to_excel, index=False, engine="xlsxwriter", engine_kwargs=as_text),
    }
    with tempfile.TemporaryDirectory() as folder:
        for kind, write in writers.items():
            write(source := Path(folder, f"in.{kind}"))
            options = ["--column=text"] * (kind != "txt")
            seconds, peak = run(
                *_CLI, "normalize", "-q", source, "-o", f"{folder}/out.{kind}", *options
            )
            yield (
                f"command line, {kind} to {kind}",
                f"{len(texts) / seconds:,.0f} sentences/s, {peak:.0f} MB",
            )


def streams(texts: list[str]) -> Rows:
    """A small file, a pipe, and the same text on one line."""
    with tempfile.TemporaryDirectory() as folder:
        source, command = Path(folder, "in.txt"), (*_CLI, "normalize")
        source.write_text("\n".join(texts[:2000]), "utf-8")
        seconds, _ = sorted(run(*command, "-q", source, "-o", os.devnull) for _ in range(3))[1]
        yield "a file of 2,000", f"{2000 / seconds:,.0f} sentences/s"
        start, piped = time.perf_counter(), "\n".join(texts).encode()
        subprocess.run([sys.executable, *command], input=piped, capture_output=True, check=True)
        yield "through a pipe", f"{len(texts) / (time.perf_counter() - start):,.0f} sentences/s"
        for name, between in (("in lines", "\n"), ("on one line", " ")):
            size = source.write_bytes(between.join(texts).encode()) / 1e6
            seconds, peak = run(*command, "-q", source, "-o", os.devnull)
            yield f"{size:.1f} MB {name}", f"{seconds:.1f} s, {peak:.0f} MB"


def api(texts: list[str]) -> Rows:
    from benchmarks.rivals import per_second

    normalizer, waits = Normalizer(), []
    for text in texts[:2000]:
        waits.append(1000 / per_second(1, partial(normalizer, text)))
    yield "one sentence a call", f"median {median(waits):.2f} ms"

    network, inside = normalizer.pipeline.network, []

    def timed(graph: Any, *inputs: Any) -> Any:
        start = time.perf_counter()
        outputs = graph(*inputs)
        inside.append(time.perf_counter() - start)
        return outputs

    graphs, batch = network.graphs, texts[2000:12_000]
    network.graphs = {name: partial(timed, graph) for name, graph in graphs.items()}
    yield (
        "a list, one core",
        f"{per_second(len(batch), lambda: normalizer(batch)):,.0f} sentences/s",
    )
    yield "of which the network", f"{1e6 * sum(inside) / len(batch):.0f} µs a sentence, on one core"
    network.graphs = graphs


def restore(_: list[str]) -> Rows:
    from benchmarks.rivals import per_second, toolkits

    bare = list(map(strip_diacritics, distinct_lines("heldout/news.txt")))
    words = sum(len(line.split()) for line in bare)
    normalizer = Normalizer()
    for way in (normalizer.restore_diacritics, normalizer.normalize):
        yield f"{way.__name__}, no marks", f"{per_second(words, partial(way, bare)):,.0f} words/s"
    for name, function in toolkits().items():
        function(bare[0])
        yield name, f"{per_second(words, partial(list, map(function, bare))):,.0f} words/s"


def noise(_: list[str]) -> Rows:
    from benchmarks.rivals import per_second

    noiser, random = Noiser(Rates.load(Normalizer().folder / "noise.json")), Random(0)
    clean = [
        Example.right(noiser.tokenizer.tokens(line)) for line in distinct_lines("heldout/news.txt")
    ]
    tokens = 20 * sum(len(example.tokens) for example in clean)
    rate = per_second(tokens, lambda: all(noiser.example(each, random) for each in 20 * clean))
    yield "making noise, one core", f"{rate:,.0f} tokens/s"


def http(texts: list[str]) -> Rows:
    from benchmarks.service import measure

    return measure(texts)


def shapes(texts: list[str]) -> Rows:
    from benchmarks import rivals

    for shape in (rivals.visobert_int8, rivals.visobert, rivals.bartpho, rivals.byt5_per_word):
        yield f"{shape.__name__} shape", f"{shape(texts):,.1f} sentences/s"


def scale(texts: list[str]) -> Rows:
    """Distinct rows, each made of two comments' halves. Only when asked for: it takes minutes."""
    random, halves = Random(0), [text.split() for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        for size in (100_000, 1_000_000):
            with Path(folder, "in.txt").open("w", encoding="utf-8") as file:
                for _ in range(size):
                    first, second = random.sample(halves, 2)
                    print(*first[:3], *second[-2:], file=file)
            seconds, peak = run(*_CLI, "normalize", "-q", file.name, "-o", os.devnull)
            yield f"{size:,} short rows", f"{seconds:.0f} s, {peak:.0f} MB"


def main() -> None:
    parts = {
        part.__name__: part
        for part in (start_up, files, streams, shapes, api, restore, noise, http, scale)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts)[:-1])
    parser.add_argument("--comments", default=COMMENTS, help="a file of them, one a line")
    args = parser.parse_args()
    texts = distinct_lines(args.comments)
    versions = [f"{d.name} {d.version}" for d in distributions() if d.name.lower() in _PACKAGES]
    print(f"{_processor()}, {available_cores()} cores; Python {platform.python_version()}")
    print(", ".join(sorted(versions)))
    print(f"{len(texts):,} comments of {sum(len(t.split()) for t in texts) / len(texts):.1f} words")
    for name in args.only:
        for title, figure in parts[name](texts):
            print(f"{title:36}{figure}", flush=True)


def _processor() -> str:
    about = Path("/proc/cpuinfo")
    lines = about.read_text().splitlines() if about.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    flags = [flag for flag in ("avx2", "avx512_vnni") if any(flag in line for line in lines)]
    return " ".join([*(names[:1] or [platform.machine()]), *flags])


if __name__ == "__main__":
    main()
