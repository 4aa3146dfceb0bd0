"""Ask an OpenAI-compatible endpoint that the user has named about one word."""

import json
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException, HTTPResponse
from typing import Any, Literal
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from bytenorm import __version__
from bytenorm.errors import BytenormError
from bytenorm.glossary.own import SUGGESTED, Entry, make_entry

Cause = Literal["unreachable", "busy", "refused", "declined", "unfinished", "malformed"]

_LARGEST_BODY = 1 << 20
_LONGEST_ANSWER = 4000  # characters at the end of a reply, in which its JSON is looked for
_LONGEST_REASON = 300
_INSTRUCTIONS = (
    "The user sends one word as typed in Vietnamese social media: teen code, an abbreviation or a "
    'typo. Answer with one JSON object: {"standard": its standard Vietnamese form, or null if you '
    'do not know, "definition": one short sentence in Vietnamese}.'
)
_MESSAGES: dict[Cause, str] = {
    "unreachable": "the LLM didn't answer{reason}, so nothing was saved",
    "busy": "the LLM is over its limit{reason}, so nothing was saved",
    "refused": "the LLM refused{reason}, so nothing was saved; check its address, model and key",
    "declined": "the LLM declined or didn't know, so nothing was saved",
    "unfinished": "the LLM was cut off before it had answered, so nothing was saved",
    "malformed": "the LLM's answer was malformed, so nothing was saved",
}
_THOUGHT_STARTS = re.compile(r"<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_THOUGHT_ENDS = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


@dataclass(frozen=True)
class Failure:
    cause: Cause
    reason: str = ""
    """What the server or the network said."""

    @property
    def message(self) -> str:
        return _MESSAGES[self.cause].format(reason=f" ({self.reason})" if self.reason else "")


class LlmError(BytenormError):
    def __init__(self, cause: Cause, reason: str = "") -> None:
        self.failure = Failure(cause, reason)
        super().__init__(self.failure.message)


class _NoRedirects(HTTPRedirectHandler):
    """The word and the key go to the address that was named, and nowhere else."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


@dataclass(frozen=True)
class Llm:
    url: str
    """The API's base, such as http://localhost:11434/v1."""
    model: str = ""
    key: str = field(default="", repr=False)
    timeout: float = 30.0

    def __post_init__(self) -> None:
        if not self.url.startswith(("http://", "https://")):
            raise BytenormError("the LLM's address must start with http:// or https://")
        if not (self.key.isascii() and self.key.isprintable()):
            raise BytenormError("the LLM's key has a line break or another odd character in it")

    @classmethod
    def named(cls, url: str | None = None, model: str | None = None) -> "Llm | None":
        """From the arguments, or else BYTENORM_LLM_URL, _MODEL and _KEY. None if none is named."""
        url = url or os.environ.get("BYTENORM_LLM_URL")
        model = model or os.environ.get("BYTENORM_LLM_MODEL", "")
        return cls(url, model, os.environ.get("BYTENORM_LLM_KEY", "").strip()) if url else None

    def explain(self, word: str) -> Entry:
        body = self._post(word)
        try:
            reply = json.loads(body)
            if reply.get("error"):  # some gateways pass a refusal on under status 200
                raise LlmError("refused", self._reason(body))
            answer = _answer(reply["choices"][0])
            if not answer["standard"]:
                raise LlmError("declined")
            return make_entry(word, answer["standard"], SUGGESTED, answer.get("definition") or "")
        except LlmError:
            raise
        except _WRONG_SHAPE:
            raise LlmError("malformed") from None

    def _post(self, word: str) -> bytes:
        messages = [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": word}]
        headers = {"Content-Type": "application/json", "User-Agent": f"bytenorm/{__version__}"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        address = self.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        payload = json.dumps({"model": self.model, "messages": messages}).encode()
        deadline = time.monotonic() + self.timeout
        try:
            request = Request(address, payload, headers)
            with build_opener(_NoRedirects).open(request, timeout=self.timeout) as reply:
                return _read(reply, deadline)
        except HTTPError as refusal:
            raise self._refused(refusal, deadline) from None
        except (OSError, HTTPException, ValueError) as error:
            raise LlmError("unreachable", str(getattr(error, "reason", error))) from None

    def _refused(self, refusal: HTTPError, deadline: float) -> LlmError:
        reason = f"status {refusal.code}"
        with suppress(OSError, HTTPException), refusal:
            if said := self._reason(_read(refusal, deadline)):
                reason += f": {said}"
        if (wait := refusal.headers.get("Retry-After", "")).isdecimal():
            reason += f"; retry after {wait:.9} s"
        return LlmError("busy" if refusal.code == 429 else "refused", reason)

    def _reason(self, body: bytes) -> str:
        """A refusal's message, on one line and without the key, which some servers quote."""
        text = body.decode(errors="replace")
        if text.lstrip().startswith("<"):  # a proxy's error page
            return ""
        with suppress(*_WRONG_SHAPE):
            text = _message(json.loads(text))
        if self.key:
            text = text.replace(self.key, "…")
        return "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_REASON]


def _read(reply: HTTPResponse | HTTPError, deadline: float) -> bytes:
    body = b""
    while len(body) < _LARGEST_BODY and (more := reply.read1(1 << 14)):
        body += more
        if time.monotonic() > deadline:
            raise TimeoutError("timed out")
    return body


def _message(error: Any) -> str:
    """Servers nest it in different ways: {"error": {"message": ...}}, or [{"error": ...}]."""
    match error:
        case [inner, *_] | {"error": inner} | {"message": inner} | {"detail": inner}:
            return _message(inner)
    return str(error)


def _answer(choice: dict[str, Any]) -> dict[str, Any]:
    """The JSON object that a reply ends on. What the model thought before that is only a draft."""
    content = choice["message"].get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"].endswith("text"))
    # Some chat templates open the thought in the prompt, so that only its end is in the reply.
    spoken = _THOUGHT_ENDS.split(content)[-1]
    if choice.get("finish_reason") == "length" or _THOUGHT_STARTS.search(spoken):
        raise LlmError("unfinished")
    spoken = spoken[-_LONGEST_ANSWER:]
    for brace in reversed(list(re.finditer("{", spoken))):
        with suppress(ValueError):
            found: dict[str, Any] = json.JSONDecoder().raw_decode(spoken, brace.start())[0]
            if "standard" in found:
                return found
    raise LlmError("malformed" if "{" in spoken else "declined")
