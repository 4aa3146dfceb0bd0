import re
import unicodedata

import pytest
from playwright.sync_api import expect

RIVALS = {"m": ["mày", "mình"], "ko": ["không"], "đc": ["được"]}


@pytest.fixture
def editor(page):
    return Editor(page)


class Editor:
    """The page, with a stand-in for the model whose answers can be held back or made to fail."""

    def __init__(self, page):
        self.page, self.held, self.sent = page, None, []
        self.output, self.status = page.locator("#output"), page.locator("#status")
        page.route("**/normalize_text*", self._route)

    def _route(self, route):
        self.sent.append(route.request.post_data_json["text"])
        if self.held is None:
            self._answer(route)
        else:
            self.held.append(route)

    def _answer(self, route):
        asked, edits = route.request.post_data_json, []
        for word in re.finditer(r"[\w.@]+", asked["text"]):
            if word[0] in RIVALS and asked.get("min_confidence", 0) <= 0.6:
                best, *others = RIVALS[word[0]]
                edit = {"start": word.start(), "end": word.end(), "original": word[0]}
                edit |= {"replacement": best, "kind": "abbreviation", "confidence": 0.6}
                edits.append(edit | {"alternatives": [[other, 0.3] for other in others]})
        route.fulfill(json={"edits": edits})

    def release(self):
        held, self.held = self.held, None
        for route in held:
            self._answer(route)

    def pick(self, change, reading):
        self.output.get_by_role("button", name=change, exact=True).last.click()
        self.page.locator("#options").get_by_role("button", name=reading).click()

    def type_at(self, place, text):
        self.page.focus("#input")
        self.page.eval_on_selector("#input", "(box, at) => box.setSelectionRange(at, at)", place)
        self.page.keyboard.type(text)

    def compose(self, half):
        caret = {"selectionStart": len(half), "selectionEnd": len(half)}
        session = self.page.context.new_cdp_session(self.page)
        session.send("Input.imeSetComposition", {"text": half, **caret})

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def copied(self):
        self.page.click("#copy")
        expect(self.status).to_have_text("Copied.")
        return self.clipboard()


def test_markup_is_text_and_highlights_stay_in_place_after_emoji(page):
    page.fill("#input", "👨‍👩‍👧 <img src=x onerror=alert(1)> ko sao 😂 đc rồi")
    expect(page.locator("#output .change")).to_have_text(["không", "được"])
    expect(page.locator("#output")).to_have_text(
        "👨‍👩‍👧 <img src=x onerror=alert(1)> không sao 😂 được rồi"
    )
    assert page.locator("#output img").count() == 0


def test_marks_typed_apart_from_their_letters_are_no_changes(page):
    page.fill("#input", unicodedata.normalize("NFD", "tôi ko biết chuyện này"))
    expect(page.locator("#output .change")).to_have_text(["không"])
    assert page.locator("#output").text_content() == "tôi không biết chuyện này"


def test_picking_by_keyboard_reopens_on_the_chosen_reading(page, editor):
    page.fill("#input", "m ăn cơm chưa")
    expect(editor.output).to_have_text("mày ăn cơm chưa")
    page.focus("#copy")
    for key in ("Tab", "Enter", "ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#options :focus")).to_have_text("mình30%")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert editor.copied() == "m ăn cơm chưa"
    editor.output.get_by_role("button").click()
    page.fill("#other", "mẹ")
    page.keyboard.press("Enter")
    assert editor.copied() == "mẹ ăn cơm chưa"


def test_a_pick_holds_until_its_word_is_typed_over(page, editor):
    page.fill("#input", "m ăn cơm chưa")
    editor.pick("mày", "mình")
    editor.type_at(0, "m")
    assert editor.copied() == "mm ăn cơm chưa"
    editor.type_at(1, "à ")
    assert editor.copied() == "mà mình ăn cơm chưa"

    editor.held = []  # in two places, before any answer arrives
    editor.type_at(99, " m")
    editor.type_at(0, "m 😂 ")
    editor.release()
    assert editor.copied() == "mày 😂 mà mình ăn cơm chưa mày"

    page.locator("#boldness").fill("0")  # the model now proposes nothing
    assert editor.copied() == "m 😂 mà mình ăn cơm chưa m"
    page.locator("#boldness").fill("90")
    assert editor.copied() == "mày 😂 mà mình ăn cơm chưa mày"

    page.fill("#input", "m 😂 mà m ăn phở chưa m")  # a new text, however like the old one
    assert editor.copied() == "mày 😂 mà mày ăn phở chưa mày"


def test_a_pick_rests_while_its_word_is_part_of_an_address(page, editor):
    page.fill("#input", "gửi m")
    editor.pick("mày", "mình")
    editor.type_at(5, "@a.vn")
    assert editor.copied() == "gửi m@a.vn"


def test_a_pick_belongs_to_its_mode_and_the_slider_to_vietnamese(page, editor):
    page.select_option("#mode", "speak vi northern")
    expect(page.locator("#threshold")).to_contain_text("every number is read")
    page.fill("#input", "3/4")
    editor.output.get_by_role("button").click()
    expect(page.locator("#always")).to_be_hidden()
    page.fill("#other", "ba trên bốn")
    page.keyboard.press("Enter")
    page.select_option("#mode", "speak uz")
    assert "uch" in editor.copied()
    expect(page.locator("#boldness")).to_be_hidden()
    page.select_option("#mode", "speak vi northern")
    assert editor.copied() == "ba trên bốn"


def test_copy_waits_for_the_newest_text_and_older_requests_are_cancelled(page, editor):
    page.fill("#input", "ko")
    assert editor.copied() == "không"
    editor.held = []
    page.fill("#input", "đc")
    expect(editor.status).to_have_text("Working…")
    page.click("#copy")
    with page.expect_event("requestfailed") as cancelled:
        page.fill("#input", "đc ko")
    assert cancelled.value.post_data_json["text"] == "đc" and editor.clipboard() == "không"
    editor.release()
    expect(editor.status).to_have_text("Copied.")
    assert editor.clipboard() == "được không"


def test_after_an_error_copy_keeps_the_clipboard_and_the_request_can_be_retried(page, editor):
    page.fill("#input", "ko")
    editor.copied()
    page.route("**/normalize_text*", lambda route: route.abort(), times=2)
    page.fill("#input", "đc")
    expect(editor.status).to_contain_text("Can't reach")
    with page.expect_event("requestfailed"):
        page.click("#copy")
    page.click("#language")
    expect(editor.status).to_contain_text("Không kết nối được")
    assert editor.clipboard() == "không"
    page.get_by_role("button", name="Thử lại").click()
    expect(editor.output).to_have_text("được")


def test_picking_and_copying_while_a_word_is_being_composed(page, editor):
    page.fill("#input", "m ăn chưa")
    expect(editor.output).to_have_text("mày ăn chưa")
    editor.type_at(0, " ")
    editor.type_at(0, "")
    editor.compose("đc")
    editor.pick("mày", "mình")
    expect(editor.output).to_have_text("được mình ăn chưa")
    editor.type_at(99, " ")
    editor.compose("ko")
    assert editor.copied() == "được mình ăn chưa không"


def test_a_result_that_arrives_under_the_pointer_loses_no_click(page, editor):
    page.fill("#input", "m ăn chưa")
    editor.output.get_by_role("button").hover()
    editor.held = []
    editor.type_at(99, " ko")
    expect(editor.status).to_have_text("Working…")
    page.mouse.down()
    with page.expect_event("requestfinished"):
        editor.release()
    page.mouse.up()
    page.locator("#options").get_by_role("button", name="mình").click()
    assert editor.copied() == "mình ăn chưa không"


def test_half_a_word_is_not_sent_and_a_silent_server_is_given_up_on(browser, address):
    with browser.new_context(locale="en-GB") as own:  # a stopped clock is the whole context's
        page = own.new_page()
        page.clock.install(time=0)
        page.clock.pause_at(1)
        page.goto(address)
        editor = Editor(page)
        editor.held = []
        page.focus("#input")
        for half in ("d", "đ"):
            editor.compose(half)
            page.clock.run_for(500)
        page.keyboard.insert_text("đc")
        with page.expect_request("**/normalize_text*"):
            page.clock.run_for(500)
        page.clock.run_for(60_000)
        expect(editor.status).to_contain_text("took too long")
        assert editor.sent == ["đc"]


def test_neither_an_example_nor_going_back_loses_the_text(page, editor, address):
    page.fill("#input", "m ăn cơm chưa")
    editor.pick("mày", "mình")
    for _ in range(2):
        page.click("#example")
        expect(page.locator("#input")).to_have_value(re.compile(r"^m ăn cơm chưa\n.+$"))
    page.click("#remove-example")
    page.goto(f"{address}health")
    page.go_back()
    expect(page.locator("#input")).to_have_value("m ăn cơm chưa")
    assert editor.copied() == "mình ăn cơm chưa"


def test_it_fits_a_small_phone_in_both_languages(page):
    page.set_viewport_size({"width": 320, "height": 568})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.click("#language")
    page.select_option("#mode", "speak vi southern")
    page.click("#example")
    page.locator("#output .change").last.click()
    box = page.locator("#choices").bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 320
    assert box["y"] >= 0 and box["y"] + box["height"] <= 568
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
