"""How the service says no: a status, a sentence, and a code for the page to put into words."""

import json

from starlette.exceptions import HTTPException
from starlette.responses import Response

from bytenorm.errors import BytenormError

_HEADERS = {408: {"Connection": "close"}, 429: {"Retry-After": "2"}}


def json_bytes(content: object) -> bytes:
    """A str is taken to be JSON already. A lone surrogate is written as JSON escapes it."""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return text.encode(errors="backslashreplace")


def json_response(content: object, status: int = 200) -> Response:
    return Response(json_bytes(content), status, _HEADERS.get(status), "application/json")


class Refusal(HTTPException):
    """An `HTTPException`, since FastAPI lets no other error out while it reads a body."""

    def __init__(
        self, status: int, code: str, detail: str, facts: dict[str, object] | None = None
    ) -> None:
        super().__init__(status, detail)
        self.code, self.facts = code, facts or {}

    @classmethod
    def of(cls, error: BytenormError) -> "Refusal":
        return cls(422, error.code, str(error), error.details)

    def __reduce__(self) -> tuple[object, ...]:
        return Refusal, (self.status_code, self.code, self.detail, self.facts)

    def to_dict(self) -> dict[str, object]:
        return {**self.facts, "detail": self.detail, "code": self.code}

    def response(self) -> Response:
        return json_response(self.to_dict(), self.status_code)
