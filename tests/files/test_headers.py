"""The first row that fits is the header, and doubt gets a message."""

import csv
import io

import openpyxl
import pytest

from bytenorm import BytenormError, normalize_file
from bytenorm.files.preview import SheetPreview, preview_file


@pytest.fixture(params=["csv", "xlsx"])
def last_cells(request, tmp_path, normalizer):
    """Save rows in each format, normalize them, and give each row's last cell."""

    def run(rows, **options):
        source, output = (tmp_path / f"{name}.{request.param}" for name in "ab")
        width = max(map(len, rows))
        rows = [[*row, *[""] * (width - len(row))] for row in rows]
        if request.param == "csv":
            with source.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append([None if cell == "" else cell for cell in row])
            book.save(source)
        normalize_file(source, output, normalizer, **options)
        if request.param == "csv":
            written = csv.reader(io.StringIO(output.read_bytes().decode(), newline=""))
        else:
            written = openpyxl.load_workbook(output).active.values
        return ["".join(filter(None, row[width:])) for row in written]

    return run


NEW = ["text_normalized", "không sao", "được rồi"]


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ([["text"], ["ko sao"], ["đc rồi", "a note"]], {}, NEW),
        (
            [["text"], ["ko sao"], ["text", "a note"], ["đc rồi"]],
            {"column": "text"},
            [*NEW[:2], "text", NEW[2]],
        ),
        ([["", "text"], [0, "ko sao"], [1, "đc rồi"]], {}, NEW),
        ([[2024, "text"], ["a", "ko sao"], ["b", "đc rồi"]], {"column": "text"}, NEW),
        ([["id", 2024], ["a", "ko sao"]], {"column": "2024"}, ["2024_normalized", "không sao"]),
        (
            [["Báo cáo", "tháng 5"], [], ["id", "text"], [1, "ko sao"]],
            {"column": "text"},
            ["", "", *NEW[:2]],
        ),
        (
            [["text"], [], ["id", "text"], [1, "ko sao"]],
            {"column": 2, "header_row": 3},
            ["", "", *NEW[:2]],
        ),
        ([["a\u2028b\x85c", "text"], [1, "ko sao"], [2, "đc rồi"]], {"column": "text"}, NEW),
        ([["1\n2\n3\n4\n5\n6\n7", "text"], [1, "ko sao"], [2, "đc rồi"]], {"column": "text"}, NEW),
        ([["ko sao"], ["đc rồi"]], {"header_row": 0}, NEW[1:]),
        ([["id", "text"], [1, "ko sao"], [2, "đc rồi"]], {"column": "2"}, NEW),
        ([["type", "text"], ["text", "ko sao"], ["text", "đc rồi"]], {"column": "text"}, NEW),
        ([[1, "ko sao"], [2, "đc rồi"]], {"header_row": 0, "column": "2"}, NEW[1:]),
        ([["Nội dung bình luận"], ["ko sao"]], {}, ["Nội dung bình luận_normalized", "không sao"]),
    ],
)
def test_the_header_is_found(last_cells, rows, options, expected):
    assert last_cells(rows, **options) == expected


@pytest.mark.parametrize(
    ("rows", "options", "code", "details"),
    [
        ([["ko sao"], ["đc rồi"]], {}, "header_unclear", {"rows": [1]}),
        ([["good"], ["review"], ["đc rồi"]], {}, "header_unclear", {"rows": [1, 2]}),
        ([[1, "ko sao"], [2, "đc rồi"]], {"column": 2}, "header_unclear", {"rows": [1]}),
        (
            [["text"], ["id", "text"], [1, "ko sao"]],
            {"column": "text"},
            "header_unclear",
            {"rows": [1, 2]},
        ),
        (
            [["Bình luận"], ["Mã", "Khách nói"], [1, "ko sao"]],
            {},
            "header_unclear",
            {"rows": [1, 2]},
        ),
        (
            [["Báo cáo", "tháng 5"], ["id", "text"], [1, "ko"]],
            {},
            "which_column",
            {"columns": ["id", "text"]},
        ),
        ([[2024, "text"], [1, "ko"]], {}, "which_column", {"columns": ["2024", "text"]}),
        (
            [["type", "text"], ["post", "a"], ["comment", "ko"]],
            {"column": "comment"},
            "header_unclear",
            {"rows": [1, 3]},
        ),
        (
            [["like", " comment", " share"], ["comment", "id"], ["ko", 1]],
            {"column": "comment"},
            "header_unclear",
            {"rows": [1, 2]},
        ),
        ([["text"], ["ko"]], {"header_row": 9}, "no_such_row", {"row": 9}),
    ],
)
def test_doubt_gets_a_message(last_cells, rows, options, code, details):
    with pytest.raises(BytenormError) as caught:
        last_cells(rows, **options)
    assert (caught.value.code, caught.value.details) == (code, details)


@pytest.mark.parametrize("column", [None, "comment"])
@pytest.mark.parametrize(
    "comments",
    [
        ["ko sao", "like, comment, share"],
        ["ko sao ;)", "ko sao;)", "ko sao ;)"],
        ["ko sao, em", "ko sao, anh", "ko sao,", 'ko sao,"em', "ko sao | em"],
    ],
)
def test_in_one_column_a_comma_is_only_a_comma(convert, normalizer, comments, column):
    output = convert("a.csv", "\n".join(["comment", *comments]), column=column)
    assert list(csv.reader(output.split("\n"))) == [
        ["comment", "comment_normalized"],
        *map(list, zip(comments, normalizer(comments), strict=True)),
    ]


def test_one_column_with_no_header(convert):
    content = "ko sao, em\nlike, comment, share\nđc rồi\n"
    with pytest.raises(BytenormError, match="whether row 2"):
        convert("a.csv", "ko sao\nlike, comment, share\nđc rồi\n", column="comment")
    assert convert("a.csv", content, header_row=0).startswith('"ko sao, em","không sao, em"\n')


def test_a_header_with_a_vertical_tab_loses_no_row(convert):
    assert convert("a.csv", "a\vb,text\n1,ko sao\n", column="text").endswith("1,ko sao,không sao\n")


def test_excels_sep_line_names_the_delimiter(convert):
    assert convert("a.csv", "sep=;\ntext\nko sao, em\n") == (
        "sep=;\ntext;text_normalized\nko sao, em;không sao, em\n"
    )


def test_a_preview_of_csv(tmp_path):
    (path := tmp_path / "a.csv").write_text("Báo cáo\n\nid;text\n1;ko sao, em\n2\n", "utf-8")
    rows = {1: ["Báo cáo", ""], 3: ["id", "text"], 4: ["1", "ko sao, em"], 5: ["2", ""]}
    assert preview_file(path) == [SheetPreview(None, rows, 3, 2, 3)]
    path.write_text("ko sao, em\nđc rồi\n", "utf-8")
    assert preview_file(path) == [SheetPreview(None, {1: ["ko sao, em"], 2: ["đc rồi"]}, 0, 1, 5)]


def test_a_preview_of_a_workbook_whose_cover_is_never_cleaned_unasked(tmp_path, normalizer):
    book = openpyxl.Workbook()
    book.active.append(["Bình luận"])
    book.create_sheet("Empty")
    sheet = book.create_sheet("Data")
    sheet.append(["id", "text"])
    sheet.append([7, "ko sao"])
    book.save(path := tmp_path / "a.xlsx")
    cover, data = preview_file(path)
    assert (cover.name, cover.words) == ("Sheet", 0)
    assert data == SheetPreview("Data", {1: ["id", "text"], 2: ["7", "ko sao"]}, 1, 2, 2)
    with pytest.raises(BytenormError) as caught:
        normalize_file(path, tmp_path / "b.xlsx", normalizer)
    assert caught.value.details == {"sheets": ["Sheet", "Data"]}
