import datetime
import decimal
from functools import partial
from random import Random
from zipfile import ZipFile

import openpyxl
import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet

from bytenorm import BytenormError, normalize_file


def test_parquet_keeps_types_and_nulls(tmp_path, normalizer, comments):
    texts = [None, "", *comments]
    table = pa.table(
        {
            "id": pa.array([None, *range(len(texts) - 1)], pa.int16()),
            "Text": texts,
            "price": [decimal.Decimal("1.50")] * len(texts),
            "tags": [["a"]] * len(texts),
        }
    )
    parquet.write_table(table, tmp_path / "a.parquet", row_group_size=700)
    normalize_file(tmp_path / "a.parquet", tmp_path / "b.parquet", column="text")
    written = parquet.read_table(tmp_path / "b.parquet")
    assert written.drop_columns("Text_normalized").equals(
        parquet.read_table(tmp_path / "a.parquet")
    )
    assert written["Text_normalized"].to_pylist() == [None, "", *normalizer(comments)]


@pytest.fixture
def book(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"strings_to_formulas": False}) as book:
        book.add_worksheet("About").write(0, 0, "ko sao")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 0, "A title")
        sheet.write_row(2, 0, ["id", "Text", "when"], book.add_format({"bold": True}))
        for number, text in enumerate(
            ["=)) ko sao", "<b> & làm đc\nrồi", None, 12.5, "_x0041_ \x07"], 3
        ):
            sheet.write_row(number, 0, ["007", text])
            sheet.write(number, 2, datetime.date(2020, 1, 2), book.add_format({"num_format": 14}))
        sheet.write_formula(9, 0, "=1+1")
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Data!$C$4:$C$6"})
        sheet.insert_chart("H2", chart)
    return tmp_path / "a.xlsx"


def test_xlsx_gains_string_cells_and_keeps_the_rest(book):
    normalize_file(book, output := book.with_name("b.xlsx"), column="text")
    before, after = (openpyxl.load_workbook(path)["Data"] for path in (book, output))
    assert [row[:3] for row in after.values] == list(before.values)
    new = [cell.value for cell in after["D"][2:7]]
    assert new == ["Text_normalized", "=)) không sao", "<b> & làm được\nrồi", None, 12.5]
    assert after["D4"].data_type == "s" and after["D3"].font.bold
    with ZipFile(book) as old, ZipFile(output) as made:
        changed = [name for name in old.namelist() if old.read(name) != made.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]


def test_two_sheets_with_the_column_are_not_guessed_between(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Tháng 2")):
        sheet.append(["text"])
        sheet.append(["ko sao"])
    book.save(source := tmp_path / "a.xlsx")
    with pytest.raises(BytenormError, match="choose a sheet"):
        normalize_file(source, tmp_path / "b.xlsx")
    normalize_file(source, tmp_path / "b.xlsx", sheet="tháng 2")
    assert [sheet["B2"].value for sheet in openpyxl.load_workbook(tmp_path / "b.xlsx")] == [
        None,
        "không sao",
    ]


@pytest.fixture
def cleaned(tmp_path, normalizer):
    """Fill a small sheet, let the test add to it, and give the sheet after normalizing."""

    def run(change, **options):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            sheet = book.add_worksheet("It's & ours")
            for number, row in enumerate([["id", "text"], [1, "ko sao"], [2, "đc rồi"]]):
                sheet.write_row(number, 0, row)
            change(sheet, book.add_format({"border": 1}))
        options = {"column": "text"} | options
        normalize_file(tmp_path / "a.xlsx", tmp_path / "b.xlsx", normalizer, **options)
        return openpyxl.load_workbook(tmp_path / "b.xlsx").active

    return run


def values(sheet, letter):
    return [cell.value for cell in sheet[letter][:3]]


NEW = ["text_normalized", "không sao", "được rồi"]
HEADERS = {"columns": [{"header": "id"}, {"header": "text"}]}


def test_the_new_column_takes_the_place_of_styled_empty_cells(cleaned):
    def change(sheet, style):
        for number in range(3):
            sheet.write_row(number, 2, [None] * 30, style)
        sheet.write("H2", "a note")

    sheet = cleaned(change)
    assert values(sheet, "C") == NEW and sheet["H2"].value == "a note"
    assert sheet["D2"].border.left.style == "thin"


def test_the_new_column_is_clear_of_merged_cells(cleaned):
    sheet = cleaned(lambda sheet, style: sheet.merge_range("B2:D2", "ko sao", style))
    assert values(sheet, "E") == NEW


def test_the_new_column_is_not_hidden(cleaned):
    sheet = cleaned(lambda sheet, _: sheet.set_column("C:XFD", None, None, {"hidden": True}))
    assert values(sheet, "C") == NEW
    columns = [(each.min, each.max, each.hidden) for each in sheet.column_dimensions.values()]
    assert columns == [(3, 3, False), (4, 16384, True)]


def test_a_filter_takes_in_the_new_column(cleaned, tmp_path):
    assert cleaned(lambda sheet, _: sheet.autofilter("A1:B3")).auto_filter.ref == "A1:C3"
    with ZipFile(tmp_path / "b.xlsx") as book:
        assert b"!$A$1:$C$3<" in book.read("xl/workbook.xml")


def test_a_table_takes_in_the_new_columns_and_the_notes_before_them(cleaned):
    def change(sheet, _):
        sheet.add_table("A1:B3", HEADERS)
        sheet.write("C2", "a note")
        sheet.add_table("H1:I3")

    sheet = cleaned(change, edits=True)
    table = sheet.tables["Table1"]
    assert table.ref == table.autoFilter.ref == "A1:E3" and values(sheet, "D") == NEW
    names = ["id", "text", "Column1", "text_normalized", "text_normalized_edits"]
    assert table.column_names == [cell.value for cell in sheet[1][:5]] == names
    assert sheet.tables["Table2"].ref == "H1:I3" and sheet["C2"].value == "a note"


def test_a_table_is_never_laid_over_another(cleaned):
    with pytest.raises(BytenormError, match="convert it to a range"):
        cleaned(lambda sheet, _: (sheet.add_table("A1:B3", HEADERS), sheet.add_table("C1:D3")))


def test_several_columns_of_a_sheet(cleaned):
    sheet = cleaned(lambda sheet, _: sheet.write("A3", "ko sao"), column=["text", "id"])
    assert values(sheet, "C") == NEW and values(sheet, "D") == ["id_normalized", 1, "không sao"]


@pytest.mark.parametrize("value", [0, ""])
def test_a_formula_with_no_value_is_announced(cleaned, value):
    with pytest.raises(BytenormError, match="formula in B3 has never been calculated"):
        cleaned(lambda sheet, _: sheet.write_formula("B3", "=B2", None, value))


def test_a_formulas_value_is_normalized(cleaned):
    sheet = cleaned(lambda sheet, _: sheet.write_formula("B3", "=B2", None, "đc rồi"))
    assert values(sheet, "C") == NEW and sheet["B3"].value == "=B2"


def test_an_empty_style_is_no_style(book, tmp_path):
    with ZipFile(book) as old, ZipFile(tmp_path / "c.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'<c r="B4"', b'<c r="B4" s=""'))
    normalize_file(tmp_path / "c.xlsx", tmp_path / "b.xlsx", column="text")
    with ZipFile(tmp_path / "b.xlsx") as made:
        assert "=)) không sao" in made.read("xl/worksheets/sheet2.xml").decode()


def test_a_link_to_shared_strings_that_no_cell_needs_may_lead_nowhere(tmp_path, normalizer):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write(0, 0, 5)
        book.add_worksheet().write(0, 0, "ko sao")
    with ZipFile(tmp_path / "a.xlsx") as old, ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in set(old.namelist()) - {"xl/sharedStrings.xml"}:
            new.writestr(name, old.read(name))
    run = partial(
        normalize_file, tmp_path / "b.xlsx", tmp_path / "c.xlsx", normalizer, header_row=0
    )
    with pytest.raises(BytenormError, match="a cell's text is missing"):
        run(sheet="Sheet2")
    run(sheet="Sheet1")
    with ZipFile(tmp_path / "c.xlsx") as made:
        assert made.read("xl/worksheets/sheet1.xml").count(b"<v>5</v>") == 2


def test_damage_to_any_byte_of_a_workbook_is_an_error_or_harmless(book, tmp_path, normalizer):
    whole, codes, random = book.read_bytes(), set(), Random(0)
    for _ in range(120):
        damaged = bytearray(whole)
        # Mostly in the zip's directory, where each byte means something else.
        damaged[-int(random.triangular(1, len(whole), 1) / random.choice([1, 4])) - 1] ^= (
            1 << random.randrange(8)
        )
        book.write_bytes(damaged)
        try:
            normalize_file(book, tmp_path / "b.xlsx", normalizer, column="text", overwrite=True)
        except BytenormError as error:
            codes.add(error.code)
    assert codes == {"damaged_file"}


def test_csv_into_a_workbook_has_numbers_only_where_nothing_is_lost(tmp_path, normalizer):
    (tmp_path / "a.csv").write_text(
        "Title\nn,text\n12,12\n007,=)) ko sao\n1.250,<r></r>\n", "utf-8"
    )
    normalize_file(tmp_path / "a.csv", tmp_path / "b.xlsx", normalizer, column="text")
    sheet = openpyxl.load_workbook(tmp_path / "b.xlsx").active
    assert list(sheet.values) == [
        ("Title", None, None),
        ("n", "text", "text_normalized"),
        (12, "12", "12"),
        ("007", "=)) ko sao", "=)) không sao"),
        ("1.250", "<r></r>", "<r></r>"),
    ]
    assert sheet["B4"].data_type == "s"


@pytest.mark.parametrize(
    ("unit", "time"), [("us", datetime.datetime(9999, 12, 31)), ("ns", 1_600_000_000_123_456_789)]
)
def test_parquet_keeps_int96_times(tmp_path, normalizer, unit, time):
    kind = pa.timestamp(unit)
    nested = pa.array([None, [{"at": time}]], pa.list_(pa.struct({"at": kind})))
    table = pa.table(
        {"text": ["ko sao", None], "when": pa.array([None, None], kind), "log": nested}
    )
    source, output = tmp_path / "a.parquet", tmp_path / "b.parquet"
    parquet.write_table(table, source, use_deprecated_int96_timestamps=True, store_schema=False)
    normalize_file(source, output, normalizer, column="text")
    before, after = (
        parquet.read_table(path, coerce_int96_timestamp_unit=unit) for path in (source, output)
    )
    assert after.drop_columns("text_normalized").equals(before)
    assert parquet.ParquetFile(output).schema.column(1).physical_type == "INT96"


def test_parquet_row_groups_keep_their_own_categories(tmp_path, normalizer):
    schema = pa.schema({"text": pa.string(), "shop": pa.dictionary(pa.int8(), pa.string())})
    shops = [[f"{group}-{number}" for number in range(100)] for group in range(3)]
    with parquet.ParquetWriter(tmp_path / "a.parquet", schema) as writer:
        for names in shops:
            writer.write_table(pa.table({"text": ["ko sao"] * 100, "shop": names}, schema))
    normalize_file(
        tmp_path / "a.parquet", tmp_path / "b.parquet", normalizer, column=["text", "shop"]
    )
    written = parquet.read_table(tmp_path / "b.parquet")
    assert written["shop"].to_pylist() == [name for names in shops for name in names]
    assert written["shop_normalized"].to_pylist() == written["shop"].to_pylist()
    assert set(written["text_normalized"].to_pylist()) == {"không sao"}


def test_a_large_categorical_is_not_written_over_and_over(tmp_path, normalizer):
    users = pa.array([f"user {number:09}" for number in range(100_000)]).dictionary_encode()
    source, output = tmp_path / "a.parquet", tmp_path / "b.parquet"
    parquet.write_table(
        pa.table({"text": pa.nulls(len(users), pa.string()), "user": users}), source
    )
    normalize_file(source, output, normalizer, column="text")
    assert output.stat().st_size < 2 * source.stat().st_size
    assert parquet.read_table(output)["user"].to_pylist() == users.to_pylist()
