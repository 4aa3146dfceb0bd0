"""Several files in one run, its progress, and its audit."""

import csv

import openpyxl
import pytest

from bytenorm import BytenormError, Edit, Normalizer, normalize_file, write_audit
from bytenorm.files import audit, workers
from bytenorm.files.audit import Audit, Finding
from bytenorm.glossary.own import accepted, read_entries


@pytest.fixture
def folder(tmp_path):
    contents = {
        "a.csv": "text\nko sao\n",
        "may/b.jsonl": '{"text": "đc rồi"}\n',
        "may/_SUCCESS": "",
        "README.md": "ko sao",
    }
    for name, content in contents.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(content, "utf-8")
    return tmp_path / "in"


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


def test_a_folder_is_mirrored_and_its_own_output_is_not_read_again(folder, normalizer):
    for _ in range(2):
        tally = normalize_file(folder, folder / "out", normalizer, column="text", overwrite=True)
    assert (tally.texts, tally.skipped) == (2, [str(folder / "README.md")])
    assert files(folder / "out") == {
        "a.csv": "text,text_normalized\nko sao,không sao\n",
        "may/b.jsonl": '{"text": "đc rồi", "text_normalized": "được rồi"}\n',
    }


@pytest.mark.parametrize("count", [1, 2])
def test_files_before_a_fault_are_kept_whole(folder, tmp_path, normalizer, monkeypatch, count):
    monkeypatch.setattr(workers, "_WORTH_WORKERS", 0)
    (folder / "c.csv").write_text('text\n"ko\n', "utf-8")
    sources = [folder / "a.csv", folder / "c.csv", folder / "may/b.jsonl"]
    with pytest.raises(BytenormError, match=r"c\.csv, line 2"):
        normalize_file(sources, tmp_path / "out", normalizer, workers=count)
    assert files(tmp_path / "out") == {"a.csv": "text,text_normalized\nko sao,không sao\n"}


def test_files_are_never_written_over_each_other(folder, tmp_path, normalizer):
    (folder / "may/a.csv").write_text("text\n", "utf-8")
    with pytest.raises(BytenormError, match="would both be written"):
        normalize_file([folder / "a.csv", folder / "may/a.csv"], tmp_path / "out", normalizer)
    with pytest.raises(BytenormError, match="need a folder"):
        normalize_file(folder, tmp_path / "out.csv", normalizer)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_progress_rises_to_the_end_and_can_cancel(tmp_path, normalizer, ending):
    (tmp_path / "a.csv").write_text("n,text\n" + f"{'n' * 40},\n" * 5000, "utf-8")
    source, output = tmp_path / f"b.{ending}", tmp_path / f"c.{ending}"
    normalize_file(tmp_path / "a.csv", source, normalizer, column="text", into="x")

    def cancel(*_):
        raise TabError

    with pytest.raises(TabError):
        normalize_file(source, output, normalizer, column="text", progress=cancel)
    assert len(list(tmp_path.iterdir())) == 2
    shares = []
    normalize_file(
        source, output, normalizer, column="text", progress=lambda _, a, b: shares.append(a / b)
    )
    assert shares == sorted(shares) and shares[-1] == 1 and len(set(shares)) > 2


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(workers, "ProcessPoolExecutor", lambda count, *_: count)
    monkeypatch.setattr(workers.sys, "platform", "win32")
    assert workers.start_pool(64) == 61


def edit(text, typed, written, confidence, *others):
    start = text.index(typed)
    return Edit(start, start + len(typed), typed, written, "spelling", confidence, "rules", others)


def test_an_audit_has_the_riskiest_first_with_its_least_sure_examples():
    first, second = Audit(), Audit()
    for number, confidence in enumerate([0.9, 0.6, 0.7, 0.8]):
        text = f"CK {number}"
        part = first if number % 2 else second
        part.add_edits(text, [edit(text, "CK", "CHỒNG", confidence, ("CHỨNG KHOÁN", 0.1))])
    for _ in range(9):
        first.add_edits(
            "ko e\u0301", [edit("ko", "ko", "không", 0.99), edit("ko e\u0301", "e\u0301", "é", 1)]
        )
    second.add_unresolved("từ " * 99 + "Xqz\nđó", ["xqz"])
    first.add(second)
    assert first.findings(lambda _: [("xe", 0.1), ("xa", 0.001)]) == [
        Finding("ck", "chồng", 4, 0.75, 1.0, (("chứng khoán", 0.1),), ("CK 1", "CK 2", "CK 3")),
        Finding("ko", "không", 9, 0.99, 0.09, (), ("ko e\u0301",)),
        Finding("xqz", None, 1, None, 0, (("xe", 0.1),), ("… " + "từ " * 19 + "Xqz đó",)),
    ]


def test_an_audit_forgets_the_least_risky_when_it_is_full(monkeypatch):
    monkeypatch.setattr(audit, "_MOST_KEPT", 8)
    whole = Audit()
    for number in range(50):
        part = Audit()
        part.add_edits(text := f"a{number}", [edit(text, text, "b", 0.5 if number == 3 else 0.9)])
        whole.add(part)
    findings = whole.findings(list)
    assert len(findings) <= 8 and findings[0].spelling == "a3"


@pytest.fixture
def findings(tmp_path, normalizer):
    (tmp_path / "a.txt").write_text('=1+1 ko sao\n@a mua xqzt\t"đâu\x07\n', "utf-8")
    return normalize_file(tmp_path / "a.txt", tmp_path / "b.txt", normalizer, audit=True).audit


@pytest.mark.parametrize("ending", ["tsv", "csv", "xlsx"])
def test_an_untouched_audit_has_no_entries_and_no_formulas(tmp_path, findings, ending):
    assert [(each.spelling, each.written) for each in findings] == [("ko", "không"), ("xqzt", None)]
    write_audit(path := tmp_path / f"audit.{ending}", findings)
    assert read_entries(path) == {}
    if ending == "xlsx":
        cell = openpyxl.load_workbook(path).active["G3"]
        assert (cell.value, cell.data_type) == ("=1+1 ko sao", "s")
    else:
        rows = csv.reader(
            path.read_text("utf-8").splitlines(), delimiter="," if ending == "csv" else "\t"
        )
        assert [row[6] for row in list(rows)[2:]] == ["'=1+1 ko sao", "'@a mua xqzt \"đâu\ufffd"]


def test_a_corrected_audit_is_a_dictionary(tmp_path, findings):
    write_audit(path := tmp_path / "audit.xlsx", findings)
    book = openpyxl.load_workbook(path)
    book.active["C3"], book.active["C4"] = "ko", "xe"
    book.create_sheet("Notes").append(["checked on Monday"])
    book.save(path)
    entries = read_entries(path)
    assert Normalizer(replacements=accepted(entries))("ko mua xqzt") == "ko mua xe"
    assert not any(entry.extra for entry in entries.values())  # no example is stored
    book.active["B3"], book.active["C3"] = "chẳng", None
    book.save(path)
    with pytest.raises(BytenormError, match=r"line 3: .* put a correction in the column standard"):
        read_entries(path)
