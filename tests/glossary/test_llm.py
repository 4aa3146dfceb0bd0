import pytest

from bytenorm import Llm, UserDictionary, lookup

RIGHT = '{"standard": "xe đạp", "definition": "Xe hai bánh {không có máy}."}'
DRAFT = '{"standard": "xe điện"}'


def said(content, **more):
    return 200, {}, {"choices": [{"message": {"content": content}, **more}]}


@pytest.fixture
def ask(llm_server):
    def answered_with(reply):
        llm_server.replies["xqllm"] = reply
        return lookup("xqllm", llm=Llm(llm_server.url, key="sk-made-up"))

    return answered_with


@pytest.mark.parametrize(
    "content",
    [
        RIGHT,
        f"Here it is:\n```json\n{RIGHT}\n```\nAsk me {{anything}} else.",
        f"<think>Perhaps {DRAFT}, or {{ something else</think>\n{RIGHT}",
        f"Perhaps {DRAFT}.\n</think>\n\n{RIGHT}",
        f"<THINKING>{'{hmm} ' * 20_000}</THINKING>{RIGHT}",
        f"First I thought {DRAFT}, but it is {RIGHT}",
        [{"type": "text", "text": RIGHT[:20]}, {"type": "text", "text": RIGHT[20:]}],
        [{"type": "text", "text": RIGHT}, {"type": "thinking", "text": DRAFT}],
    ],
    ids=range(8),
)
def test_the_answer_is_found_among_thoughts_and_parts(ask, content):
    first = ask(said(content)).meanings[0]
    assert (first.standard, first.source) == ("xe đạp", "llm")
    assert first.definition == "Xe hai bánh {không có máy}."


@pytest.mark.parametrize(
    ("reply", "cause", "message"),
    [
        (said("I can't help with that."), "declined", "declined"),
        (said('{"standard": null}'), "declined", "didn't know"),
        (said(None), "declined", "declined"),
        (said(f"<think>{DRAFT}</think>I don't know."), "declined", "didn't know"),
        (said(f"<think>Perhaps {DRAFT}, but"), "unfinished", "cut off"),
        (said(f"Perhaps {DRAFT}, but", finish_reason="length"), "unfinished", "cut off"),
        (said('{"standard": [1]}'), "malformed", "malformed"),
        (said('{"standard": "xe'), "malformed", "malformed"),
        ((200, {}, "<html>Log in</html>"), "malformed", "malformed"),
        ((200, {}, {"error": {"message": "No credit"}}), "refused", "No credit"),
        ((401, {}, {"error": {"message": "Bad key sk-made-up"}}), "refused", "401: Bad key …"),
        ((404, {}, {"error": "no model\n\x1bqwen"}), "refused", "404: no model qwen"),
        ((502, {}, "<html>Bad gateway</html>"), "refused", "(status 502)"),
        ((307, {"Location": "/elsewhere"}, ""), "refused", "307"),
        ((429, {}, [{"error": {"message": "Quota spent"}}]), "busy", "Quota spent"),
        ((429, {"Retry-After": "20"}, "Slow down"), "busy", "429: Slow down; retry after 20 s"),
    ],
    ids=range(16),
)
def test_a_failed_answer_is_explained_and_saves_nothing(ask, reply, cause, message):
    found = ask(reply)
    assert found.llm_failure.cause == cause and message in found.llm_error
    assert not UserDictionary().entries()


def test_a_silent_server_is_given_up_on(llm_server):
    gate = llm_server.gates["xqslow"]
    assert "timed out" in lookup("xqslow", llm=Llm(llm_server.url, timeout=0.2)).llm_error
    gate.set()
