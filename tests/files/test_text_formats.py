import csv
import gzip
import io
import json
import pickle
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bytenorm import BytenormError, Normalizer, Speaker, normalize_file


def test_text_keeps_its_lines_and_their_ends(convert):
    assert convert("a.txt", "ko sao\r\n\n  đc rồi \rko") == "không sao\r\n\n  được rồi \rkhông"


def test_compressed_text(convert):
    packed = convert("a.txt.gz", gzip.compress(b"ko sao\n")).encode(errors="surrogateescape")
    assert gzip.decompress(packed).decode() == "không sao\n"


def test_csv_gains_a_column_and_loses_nothing(convert):
    rows = ["id,Text,note", '007,"ko sao,\nđc rồi",NA', "", '"8",=)) ko sao,', "9,,x", "10"]
    new = [",Text_normalized", ',"không sao,\nđược rồi"', "", ",=)) không sao", ",", ",,,"]
    expected = "".join(f"{row}{more}\r\n" for row, more in zip(rows, new, strict=True))
    assert convert("a.csv", "".join(f"{row}\r\n" for row in rows), column="text") == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_as_people_save_it(convert, encoding, delimiter):
    text = unicodedata.normalize("NFD", "Báo cáo\n\nmã,Bình luận \n1,đc rồi\n").replace(
        ",", delimiter
    )
    output = convert("a.csv", text.encode(encoding), column="bình luận")
    assert output.endswith(f"{delimiter}được rồi\n")
    assert output.startswith("\ufeff") == (encoding != "utf-8")


CELLS = st.text('a ,;"\n\t=', max_size=6)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=5))
def test_any_csv_keeps_its_cells(tmp_path_factory, normalizer, rows):
    folder = tmp_path_factory.mktemp("csv")
    csv.writer(text := io.StringIO()).writerows([("id", "text"), *rows])
    (folder / "a.csv").write_bytes(text.getvalue().encode())
    normalize_file(folder / "a.csv", folder / "b.csv", normalizer, column="text")
    written = csv.reader(io.StringIO((folder / "b.csv").read_bytes().decode(), newline=""))
    assert list(written)[1:] == [[*row, normalizer(row[1])] for row in rows]


def test_no_edit_makes_a_formula(convert):
    system = Normalizer(replacements={"cười": "=))"})
    assert convert("a.csv", "text\ncười ko\n", system).endswith("cười ko,cười không\n")


def test_tsv_from_a_script_may_have_a_lone_quote(convert):
    output = convert("a.tsv", 'id\ttext\n1\t"ko sao\n2\tđc rồi"\n', column="text")
    assert output.splitlines()[1:] == ['1\t"ko sao\t"không sao', '2\tđc rồi"\tđược rồi"']


def test_jsonl_keeps_each_line_as_written(convert):
    lines = ['{"n": 1.50, "text":"ko sao"}', "", '{"text": null}', '{"n": 12345678901234567890123}']
    output = convert("a.jsonl", "\n".join(lines), column="text", edits=True).split("\n")
    assert all(new.startswith(old[:-1]) for old, new in zip(lines, output, strict=True))
    records = [json.loads(line) for line in output if line]
    assert [record["text_normalized"] for record in records] == ["không sao", None, None]
    assert records[0]["text_normalized_edits"][0]["original"] == "ko"


def test_norm_keeps_the_given_tokens(convert):
    output = convert("a.norm", "mn\t\nơi\t\n\n\nko\nsao\n")
    assert output == "mn\tmọi người\nơi\tơi\n\nko\tkhông\nsao\tsao\n\n"


def test_spoken_form(convert):
    assert (
        convert("a.csv", "text\nko có 2 cái\n", Speaker())
        == "text,text_spoken\nko có 2 cái,không có hai cái\n"
    )


def test_another_encoding_is_asked_for(convert):
    content = "ok\nđc chưa\n".encode("cp1258")
    with pytest.raises(BytenormError, match=r"line 2: not valid utf-8"):
        convert("a.txt", content)
    assert convert("a.txt", content, encoding="cp1258").endswith("được chưa\n")


@pytest.mark.parametrize(
    ("name", "content", "column", "code", "message"),
    [
        ("a.csv", "id,text\n1,ko\n", None, "which_column", "'id, text'"),
        ("a.csv", "id,text\n1,ko\n", "body", "no_such_column", "no header has 'body'"),
        ("a.csv", "text,Text \n1,ko\n", "TEXT", "duplicate_column", "2 columns"),
        ("a.csv", "id,text\n1,ko\n2,ko, sao\n", "text", "too_many_cells", "line 3: 3 cells"),
        ("a.csv", 'id,text\n1,"ko\n2,ko\n', "text", "open_quote", "line 2"),
        ("a.csv", "text,text_normalized\n", "text", "column_exists", "another name"),
        ("a.csv", "", "text", "empty_file", "is empty"),
        ("a.csv.gz", "text\nko\n", "text", "damaged_file", "Not a gzipped file"),
        ("a.csv.xz", b"\xfd7zXZ\x00", "text", "damaged_file", "can't read"),
        ("a.csv", b"PK\x03\x04\xff", "text", "wrong_format", "but an xlsx workbook"),
        ("a.jsonl", '{"text": "ko"}\n{\n', "text", "bad_json", "line 2: not JSON"),
        ("a.jsonl", '{"body": "ko"}\n', "text", "no_such_column", "no header has 'text'"),
        ("a.jsonl", '{"a": {"b": "ko"}}\n', "a.c", "no_such_column", "no header has 'a.c'"),
        ("a.jsonl", '{"a": {"b": "ko"}}\n', "a", "not_text", "holds no text"),
        ("a.json", '[{"text": "ko"},\n{"text": }]', "text", "bad_json", "line 2: not JSON"),
        ("a.json", '[{"text": "ko"},\n{"text": "ko"}', "text", "bad_json", "closing bracket"),
        ("a.json", '["ko"]', "text", "bad_json", "expected a JSON object"),
        ("a.txt", "không sao\n".encode("utf-16-le"), None, "unmarked_utf16", "UTF-16"),
        ("a.txt", "ko sao\n".encode("utf-16-be"), None, "unmarked_utf16", "UTF-16"),
        ("a.txt", "lg\tB-ORG\nko\tO\n", None, "format_unclear", "conll or text"),
        ("a.norm", "ko sao\nmn ơi\n", None, "other", "line 1: expected raw"),
        ("a.xlsx", "id,text\n", "text", "wrong_format", "not an xlsx workbook"),
        ("a.xlsx", "", "text", "empty_file", "is empty"),
        ("a.parquet", "id,text\n", "text", "wrong_format", "not a Parquet file"),
        ("a.parquet", "PAR1 and no more", "text", "damaged_file", "not a whole Parquet"),
        ("a.xls", "", "text", "unsupported_format", "can't use .xls"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(
    convert, tmp_path, name, content, column, code, message
):
    with pytest.raises(BytenormError, match=message) as caught:
        convert(name, content, column=column)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.code == code and "--" not in str(error).replace(str(tmp_path), "")
    assert json.loads(json.dumps(error.details)) == caught.value.details
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_utf_16_with_no_mark_is_read_once_it_is_named(convert):
    assert convert("a.txt", "ko sao".encode("utf-16-le"), encoding="utf-16-le") == "không sao"


def test_several_columns(convert):
    output = convert("a.csv", "title,id,body\nko sao,1,đc rồi\n", column=["body", "title"])
    assert output == (
        "title,id,body,body_normalized,title_normalized\nko sao,1,đc rồi,được rồi,không sao\n"
    )
    output = convert(
        "b.jsonl", '{"a": "ko sao", "b": "đc rồi"}', column=["a", "b"], into=["x", "y"]
    )
    assert output == '{"a": "ko sao", "b": "đc rồi", "x": "không sao", "y": "được rồi"}'
    with pytest.raises(BytenormError, match="each column a new name"):
        convert("c.csv", "a,b\n", column=["a", "b"], into="x")


@pytest.mark.parametrize(
    ("column", "given", "expected"),
    [
        (
            "a.b",
            '{"a": {"b": "ko sao", "n": 1.50}, "z": "}"}',
            '{"a": {"b": "ko sao", "n": 1.50, "b_normalized": "không sao"}, "z": "}"}',
        ),
        ("a.b", '{"a.b": "ko sao"}', '{"a.b": "ko sao", "a.b_normalized": "không sao"}'),
        (
            "a.b",
            '{"a": [{"b": "ko sao"}, 5, {}, {"c": 1}]}\n{"a": null}',
            '{"a": [{"b": "ko sao", "b_normalized": "không sao"}, 5, {}, {"c": 1, "b_normalized": null}]}\n{"a": null}',
        ),
    ],
)
def test_a_dotted_path_goes_into_json(convert, column, given, expected):
    assert convert("a.jsonl", given, column=column) == expected
    assert convert("a.json", given, column=column) == expected


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_keeps_its_text_across_reads(convert, indent):
    records = [{"n": n, "text": "ko sao", "more": ["]}" * 40 * n, 1e-7, True]} for n in range(80)]
    given = json.dumps(records, indent=indent)
    output = convert("a.json", given, column="text")
    assert json.loads(output) == [record | {"text_normalized": "không sao"} for record in records]
    assert output.replace(', "text_normalized": "không sao"', "") == given


def test_multilexnorms_test_files_are_norm_files_and_a_token_may_hold_a_space(convert):
    output = convert("test.norm.masked", "ko\t\nsao\t\n\nko\nHà Nội\nsao\n")
    assert output == "ko\tkhông\nsao\tsao\n\nko\tkhông\nHà Nội\tHà Nội\nsao\tsao\n\n"


def test_conll_keeps_its_labels_and_an_entity_goes_on_over_new_words(convert):
    system = Normalizer(replacements={"hn": "Hà Nội", "đi chơi": "chơi"})
    given = "-DOCSTART- O\n\nko\tR\tO\nđi\tV\tO\nchơi\tV\tO\nhn\tNp\tB-LOC\n\n\nhn S-LOC"
    assert convert("a.conll", given, system) == (
        "-DOCSTART- O\n\nkhông\tR\tO\nđi\tV\tO\nchơi\tV\tO\nHà\tNp\tB-LOC\nNội\tNp\tI-LOC\n"
        "\n\nHà B-LOC\nNội E-LOC"
    )
    assert convert("b.conll", "ko R O\n\n1  k  O\n") == "không R O\n\n1  k  O\n"
    numbered = "# text = ở hn\n1\tở\t_\t2\n2\thn\t_\t0\n"
    assert convert("a.conllu", numbered, system) == numbered.replace("\thn", "\tHà Nội")
    segmented = system.with_options(segmented=True)
    assert convert("a.bio", "ở O\nhn B-LOC\n", segmented) == "ở O\nHà_Nội B-LOC\n"


@pytest.mark.parametrize(
    ("source", "output"),
    [("a.csv", "b.json"), ("a.csv", "b.xlsm"), ("a.xlsm", "b.xlsx"), ("a.txt", "b.pdf")],
)
def test_an_output_is_never_named_for_another_format(tmp_path, normalizer, source, output):
    with pytest.raises(BytenormError, match=f"don't call it {output}"):
        normalize_file(tmp_path / source, tmp_path / output, normalizer)


def test_nothing_is_overwritten_unasked(tmp_path):
    (path := tmp_path / "a.txt").write_text("ko sao")
    with pytest.raises(BytenormError, match="already there"):
        normalize_file(path, path)
    assert path.read_text() == "ko sao"
    normalize_file(path, path, overwrite=True)
    assert path.read_text("utf-8") == "không sao"


def test_workers_change_nothing(convert, normalizer, comments):
    output = convert("a.txt", "\n".join(comments * 8), workers=2)
    assert output.split("\n") == normalizer(comments) * 8
