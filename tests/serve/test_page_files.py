import io

import openpyxl
import pytest
from playwright.sync_api import expect

from bytenorm import UserDictionary


def choose(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))


@pytest.fixture
def workbook():
    book = openpyxl.Workbook()
    book.active.title = "Bìa"
    book.active.append(["Báo cáo"])
    sheet = book.create_sheet("Bình luận")
    sheet.append(["Xuất ngày 3/4"])
    sheet.append(["id", "title", "body"])
    sheet.append([1, "ko sao", "<b>sp</b> này ko dùng đc nữa rồi các bạn"])
    sheet.append([2, "đẹp", "hôm nay tôi ko đi đc đâu"])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_workbook_is_previewed_normalized_audited_and_corrected(page, workbook, server):
    page.set_viewport_size({"width": 320, "height": 568})
    choose(page, "tháng 4.xlsx", workbook)
    expect(page.locator("#sheet")).to_have_value("Bình luận")
    expect(page.locator("#rows")).to_contain_text("<b>sp</b>")
    page.get_by_label("Row 2 is the header").check()
    page.get_by_label("Normalize column B").check()
    expect(page.locator("td.picked")).to_have_count(4)

    book = downloaded(page, "#go")
    assert list(book["Bìa"].values) == [("Báo cáo",)]
    assert [cell.value for cell in book["Bình luận"][4]][3:] == [
        "đẹp",
        "hôm nay tôi không đi được đâu",
    ]
    expect(page.locator("#summary")).to_contain_text("3 of 4")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert "ko" in [row[0] for row in downloaded(page, "text=Download the audit").active.values]

    rows = page.locator(".findings li")
    rows.filter(has_text="đc → được").get_by_role("button", name="Always keep").click()
    negation = rows.filter(has_text="ko → không")
    expect(negation.locator("b")).to_have_text(["ko"] * 3)
    negation.get_by_role("textbox").fill("chẳng")
    negation.get_by_role("button", name="Always read it this way").click()
    expect(page.locator("#entries li")).to_have_count(2)
    assert UserDictionary(server.dictionary).replacements() == {"đc": "đc", "ko": "chẳng"}
    assert downloaded(page, "#again")["Bình luận"]["E4"].value == "hôm nay tôi chẳng đi đc đâu"


def test_a_dropped_csv_with_no_header_in_spoken_form(page):
    page.select_option("#mode", "speak vi northern")
    dropped = page.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File(['1,mua 2 cái\\n2,ko sao'], 'a.csv')); return d }"
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    page.get_by_label("No header row").check()
    rows = list(downloaded(page, "#go").active.values)
    assert rows == [(1, "mua 2 cái", "mua hai cái"), (2, "ko sao", "không sao")]


def test_the_encoding_is_asked_for_only_when_it_is_needed(page):
    choose(page, "a.csv", "text\nđi đâu ko\n".encode("cp1258"))
    expect(page.locator("#file-status")).to_contain_text("Choose the file's encoding")
    page.select_option("#encoding", "windows-1258")
    assert downloaded(page, "#go").active["B2"].value == "đi đâu không"
    choose(page, "b.csv", b"text\nko\n")
    expect(page.locator("#go")).to_be_visible()
    expect(page.locator("#encoding")).to_be_hidden()


def test_progress_is_shown_and_cancelling_ends_the_work(page, large_csv):
    choose(page, "a.csv", large_csv[: large_csv.index(b"\n", 2 << 20)])
    page.click("#go")
    expect(page.locator("#file-status")).to_contain_text("%")
    with page.expect_event("requestfailed"):
        page.click("#cancel")
    expect(page.locator("#file-status")).to_have_text("Cancelled.")
    expect(page.locator("#go")).to_be_enabled()


def test_errors_are_in_the_pages_language_and_name_their_cause(page, workbook):
    page.click("#language")
    for name, content, cause in [
        ("a.xlsx", b"", "Tệp này trống"),
        ("a.xlsx", b"text\nko sao\n", "đổi tên"),
        ("a.xlsx", workbook[:-200], "Tệp bị hỏng"),
        ("a.pdf", b"%PDF", "không đọc được loại tệp"),
    ]:
        choose(page, name, content)
        expect(page.locator("#file-status.error")).to_contain_text(cause)
