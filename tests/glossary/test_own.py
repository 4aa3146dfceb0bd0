import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from bytenorm import BytenormError, UserDictionary
from bytenorm.glossary import own
from bytenorm.glossary.own import Entry, read_entries

RELEASED = Path(__file__).with_name("format1")


@pytest.mark.parametrize("ours", [own.FORMAT, own.FORMAT + 1])
def test_what_0_1_0_wrote_opens_whole_now_and_in_later_formats(monkeypatch, normalizer, ours):
    monkeypatch.setattr(own, "FORMAT", ours)
    golden = json.loads((RELEASED / "golden.json").read_text("utf-8"))
    dictionary = UserDictionary(RELEASED / "dictionary.tsv")
    assert list(dictionary.entries().values()) == [Entry(**each) for each in golden["entries"]]
    system = normalizer.with_options(replacements=dictionary.replacements())
    assert system(golden["text"]) == golden["result"]


def test_format_1_is_what_is_written(stored_dictionary):
    stored_dictionary.write_bytes(released := (RELEASED / "dictionary.tsv").read_bytes())
    UserDictionary().add("shp", "Shopee")
    assert stored_dictionary.read_bytes() == released


def test_what_the_user_added_to_the_file_survives_a_change(stored_dictionary):
    stored_dictionary.write_text(
        "Của nhóm\nspelling\tAi thêm\tstandard\t\tNgày\nsp\tLan\tsản phẩm\tx\nnv\tMai\tnhân viên\n",
        "utf-8",
    )
    UserDictionary().add("nv", "nhiệm vụ")
    assert stored_dictionary.read_text("utf-8-sig").splitlines()[1:] == [
        "Của nhóm",
        "spelling\tstandard\tstatus\tnote\tAi thêm\tNgày\tcolumn 4",
        "sp\tsản phẩm\taccepted\t\tLan\t\tx",
        "nv\tnhiệm vụ\taccepted\t\tMai\t\t",
    ]


def test_an_export_is_in_the_format_of_its_name(cli, tmp_path):
    UserDictionary().add("=))", "cười, vui", "+1")
    for name in ("a.csv", "a.tsv", "a.xlsx", "a.csv.gz"):
        assert cli("dictionary", "export", tmp_path / name)[0] == 0
        assert read_entries(tmp_path / name) == UserDictionary().entries()
    assert (tmp_path / "a.csv").read_text("utf-8").endswith("'=)),\"cười, vui\",accepted,'+1\n")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["A3"].value == "=))"
    assert "must end in" in cli("dictionary", "export", tmp_path / "a.json")[2]
    with pytest.raises(BytenormError, match="would lose part of it"):
        UserDictionary(tmp_path / "a.xlsx").add("k", "không")


def test_add_use_export_remove_and_import(cli, tmp_path):
    cli("dictionary", "add", "sp", "sư", "phạm")
    assert cli("normalize", "học sp")[1] == "học sư phạm\n"
    cli("dictionary", "export", tmp_path / "mine.tsv")
    cli("dictionary", "remove", "SP")
    assert not UserDictionary().entries() and cli("dictionary", "remove", "sp")[0] == 1
    cli("dictionary", "import", tmp_path / "mine.tsv")
    assert UserDictionary().replacements() == {"sp": "sư phạm"}


@pytest.mark.parametrize(
    "content",
    [
        "sp\tsản phẩm",
        "sp,sản phẩm\r\n\r\n",
        "sep=;\nsp;sản phẩm\n",
        "Ours\nStandard;Spelling\nsản phẩm;sp\n",
        "viết tắt,nghĩa\nsp,sản phẩm\n",
        "Từ điển\nTừ chuẩn\tTeencode\nsản phẩm\tsp\n",
        "abbreviation,meaning\nsp,sản phẩm\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content.encode("utf-16"))
    assert read_entries(tmp_path / "a.csv") == {"sp": Entry("sp", "sản phẩm")}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# bytenorm dictionary format 2\nspelling\tstandard\n", "upgrade"),
        ("a\tb\nA\tc\n", "line 2"),
        ("a\tb\nc\n", "line 2"),
    ],
)
def test_a_file_that_cant_be_read_is_never_written_over(stored_dictionary, content, message):
    stored_dictionary.write_text(content, "utf-8")
    with pytest.raises(BytenormError, match=message):
        UserDictionary().add("k", "không")
    assert stored_dictionary.read_text("utf-8") == content


@pytest.mark.parametrize("first", ["khách gõ,mình hiểu", "slang,vietnamese", "col1,col2"])
def test_a_header_in_unknown_words_is_never_an_entry(tmp_path, first):
    (tmp_path / "a.csv").write_text(f"{first}\nsp,sản phẩm\n", "utf-8")
    with pytest.raises(BytenormError, match="a header or an entry"):
        read_entries(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "first",
    ["vt,viết tắt", "nghia,nghĩa", "tu,từ", "dung,đúng", "hông biết,không biết", "gấu,người yêu"],
)
def test_an_entry_that_has_a_headers_words_is_an_entry(tmp_path, first):
    (tmp_path / "a.csv").write_text(f"{first}\n", "utf-8")
    assert list(read_entries(tmp_path / "a.csv").values()) == [Entry(*first.split(","))]


def test_two_writers_lose_nothing():
    code = "import sys, bytenorm\nfor n in range(40): bytenorm.UserDictionary().add(sys.argv[1] + str(n), 'x')"
    writers = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0] and len(UserDictionary().entries()) == 80


def test_a_crash_while_saving_loses_nothing():
    UserDictionary().add("a", "anh")
    code = "import os, bytenorm; os.fsync = lambda _: os._exit(9); bytenorm.UserDictionary().add('b', 'x')"
    assert subprocess.run([sys.executable, "-c", code], env=os.environ).returncode == 9
    UserDictionary().add("c", "chị")
    assert UserDictionary().replacements() == {"a": "anh", "c": "chị"}
