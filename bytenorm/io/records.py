"""JSON objects from lines or from an array of any size, each with its text as it was."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from bytenorm.errors import BytenormError

_SPACE = re.compile(r"[ \t\r\n]*")
_LONGEST_SCALAR = 1000  # an error this near the end of what has been read may be only a cut
_decode = json.JSONDecoder().raw_decode


class Record(NamedTuple):
    line: int
    text: str
    """The object with the space and punctuation around it. Joined, the texts are the file."""
    value: dict[str, Any] | None
    """None for a text that has no object."""


def _bad_json(name: str, line: int, cause: str) -> BytenormError:
    return BytenormError(f"{name}, line {line}: {cause}", "bad_json", line=line)


def line_record(text: str, name: str, line: int) -> Record:
    """One line of JSONL."""
    if not text.strip():
        return Record(line, text, None)
    advice = "each line must be one JSON object, and an array belongs in a .json file"
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise _bad_json(name, line, f"not JSON ({cause}); {advice}") from None
    if not isinstance(value, dict):
        raise _bad_json(name, line, advice)
    return Record(line, text, value)


def json_records(chunks: Iterator[str], name: str) -> Iterator[Record]:
    """The objects of an array, or objects that follow each other, as many `.json` files have."""
    reader = _Reader(chunks, name)
    if reader.skip("["):
        more = not reader.skip("]")
        while more:
            yield reader.record()
            if not (more := reader.skip(",")) and not reader.skip("]"):
                raise reader.fault("not JSON: a comma or the array's closing bracket is missing")
        if reader.next_character():
            raise reader.fault("not JSON: there is more after the array")
    while reader.next_character():
        yield reader.record()
    yield reader.take(None)


class _Reader:
    def __init__(self, chunks: Iterator[str], name: str) -> None:
        self._chunks, self._name = chunks, name
        self._text, self._line = "", 1
        self._start = self._at = 0  # of what has not been given out, and not been read

    def next_character(self) -> str:
        """Move to the next that is not a space, and give it. At the end, that is ""."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def skip(self, mark: str) -> bool:
        if found := self.next_character() == mark:
            self._at += 1
        return found

    def record(self) -> Record:
        if (first := self.next_character()) != "{":
            found = repr(first) if first else "the end of the file"
            raise self.fault(f"expected a JSON object, and found {found}")
        line = self._line_at(self._at)
        while True:
            try:
                value, self._at = _decode(self._text, self._at)
                return self.take(value)._replace(line=line)
            except json.JSONDecodeError as error:
                near_end = len(self._text) - error.pos < _LONGEST_SCALAR
                if not ((near_end or error.msg.startswith("Unterminated")) and self._read_more()):
                    self._at = error.pos
                    raise self.fault(f"not JSON ({error.msg})") from None
            except (ValueError, RecursionError) as error:
                raise self.fault(f"not JSON ({error})") from None

    def take(self, value: dict[str, Any] | None) -> Record:
        record = Record(self._line, self._text[self._start : self._at], value)
        self._line, self._start = self._line_at(self._at), self._at
        return record

    def fault(self, cause: str) -> BytenormError:
        return _bad_json(self._name, self._line_at(self._at), cause)

    def _line_at(self, offset: int) -> int:
        return self._line + self._text.count("\n", self._start, offset)

    def _read_more(self) -> bool:
        """At least double what is in hand, so that a long record is parsed only a few times."""
        pieces, size = [self._text[self._start :]], 0
        for chunk in self._chunks:
            pieces.append(chunk)
            if (size := size + len(chunk)) > len(pieces[0]):
                break
        if size:
            self._text, self._at, self._start = "".join(pieces), self._at - self._start, 0
        return size > 0
