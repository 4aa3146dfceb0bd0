import re
from pathlib import Path

from playwright.sync_api import expect

import bytenorm.serve
from bytenorm import UserDictionary
from bytenorm.lexicon.senses import VIETNAMESE, Inventory


def look_up(page, word):
    page.fill("#word", word)
    page.keyboard.press("Enter")


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def test_lookup_in_both_languages(page):
    meanings = page.locator("#meanings")
    look_up(page, "không")
    expect(meanings).to_contain_text("“hôm nay mình không đi làm”")
    look_up(page, "ck")
    expect(page.locator(".meaning", has_text="chứng khoán")).to_contain_text("finance")
    expect(meanings).to_contain_text("model-labelled")
    page.click("#language")
    expect(page.locator(".meaning", has_text="chứng khoán")).to_contain_text("tài chính")
    expect(page.locator("#copy")).to_have_text("Sao chép")


def test_every_phrase_and_field_has_its_words():
    folder = Path(bytenorm.serve.__file__).with_name("page")
    known = set(
        re.findall(
            r'^  "?([\w.]+)"?: \[".+", ".+"\],$', (folder / "words.js").read_text("utf-8"), re.M
        )
    )
    source = "".join(path.read_text("utf-8") for path in folder.iterdir())
    used = re.findall(
        r'(?:data-say=|data-label=|data-placeholder=|phrase\(|button\()"([\w.]+)"', source
    )
    fields = {f"field.{sense.field}" for sense in Inventory.load(VIETNAMESE)}
    assert len(used) > 50 and {*used, *fields} <= known


def test_words_are_added_changed_and_removed(page, server):
    stored, entries = UserDictionary(server.dictionary), page.locator("#entries li")
    page.fill("#input", "mua qqx ko")
    for spelling, standard in (("ko", ""), ("qqx", "<b>quần</b>")):
        page.fill("#spelling", spelling)
        page.fill("#standard", standard)
        press(page, "Add")
        expect(page.locator("#spelling")).to_have_value("")
    expect(page.locator("#output")).to_have_text("mua <b>quần</b> ko")

    press(entries.first, "Change")
    page.fill("#spelling", "qqy")
    page.fill("#standard", "áo")
    press(page, "Save")
    expect(entries).to_contain_text(["qqy → áo", "ko left as typed"])
    expect(entries).to_have_count(2)

    press(entries.last, "Remove")
    expect(page.locator("#output")).to_contain_text("không")
    assert stored.replacements() == {"qqy": "áo"}
    press(page, "Undo")
    expect(entries).to_have_count(2)
    assert stored.replacements() == {"qqy": "áo", "ko": "ko"}


def test_a_change_can_be_settled_for_good(page, server):
    output = page.locator("#output")
    page.fill("#input", "Ko đc đâu, ko đc mà")
    press(output, "Không")
    page.fill("#other", "Chẳng")
    press(page, "Always read it this way")
    expect(output).to_have_text("Chẳng được đâu, chẳng được mà")
    output.get_by_role("button", name="được").first.click()
    press(page, "Always keep")
    expect(output).to_have_text("Chẳng đc đâu, chẳng đc mà")
    expect(page.locator("#status")).to_have_text("Saved: “đc” is always kept.")
    assert UserDictionary(server.dictionary).replacements() == {"ko": "chẳng", "đc": "đc"}


def test_an_llms_entry_waits_to_be_accepted_or_rejected(page, server, llm_server):
    meanings, gate = page.locator("#meanings"), llm_server.gates["xqsecond"]
    page.fill("#input", "mua xqfirst xqsecond")
    look_up(page, "xqfirst")
    expect(meanings).to_contain_text("<b>Xe</b>")
    look_up(page, "xqsecond")
    expect(page.locator("#lookup-status")).to_have_text("Looking up “xqsecond”…")
    expect(meanings).to_be_empty()
    gate.set()
    expect(page.locator("#entries li")).to_have_count(2)
    expect(page.locator("#output")).not_to_contain_text("xe đạp")

    asked = len(llm_server.asked)
    press(meanings, "Reject")
    expect(page.locator("#entries li")).to_have_count(1)
    press(page.locator("#entries"), "Accept")
    expect(page.locator("#output")).to_contain_text("mua xe đạp")
    assert list(UserDictionary(server.dictionary).entries()) == ["xqfirst"]
    assert len(llm_server.asked) == asked


def test_an_llms_failure_stands_out_with_its_reason_and_can_be_retried(page, llm_server):
    llm_server.replies["xqbusy"] = 429, {}, {"error": {"message": "Quota spent"}}
    page.click("#language")
    look_up(page, "xqbusy")
    failure = page.locator("#lookup-status.error")
    expect(failure).to_contain_text("LLM đã vượt hạn mức. (status 429: Quota spent)")
    del llm_server.replies["xqbusy"]
    press(failure, "Thử lại")
    expect(page.locator("#meanings")).to_contain_text("xe đạp")
