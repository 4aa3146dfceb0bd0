"""A Mandarin reading in the classes of FlatTN, which labels each run of digits and each symbol."""

from bytenorm.spoken.cues import Span

_SYMBOLS = {
    "range": "HYPHEN_RANGE",
    "score": "HYPHEN_RATIO",
    "negative": "HYPHEN_MINUS",
    "per": "SLASH_PER",
    "or": "SLASH_OR",
    "fraction": "SLASH_FRACTION",
    "silent": "HYPHEN_IGNORE",
    "phone": "HYPHEN_IGNORE",
}


def class_of(text: str, start: int, end: int, span: Span | None, reading: str) -> str:
    """The class of `text[start:end]` when the span over it, if any, has this reading."""
    if span is None or reading == "letters":
        return "HYPHEN_IGNORE" if not text[start:end].isalnum() else "ENG_LETTER"
    before, written = text[span.start : start], text[start:end]
    if written[0].isalnum():
        return _of_number(written, before, span, reading)
    if reading in ("date", "month"):
        return "SLASH_YEAR" if before.isdigit() and len(before) == 4 else "SLASH_MONTH"
    if reading == "time":
        return "COLON_MINUTE" if ":" in before else "COLON_HOUR"
    if written == ".":
        return "POINT"
    if span.form == "measure" and written == "/":
        return "SLASH_PER"
    if written == "://" or (span.form == "address" and before.endswith((":", ":/"))):
        return "HYPHEN_IGNORE"
    return "VERBATIM" if written in "%‰" else _SYMBOLS.get(reading, "VERBATIM")


def _of_number(written: str, before: str, span: Span, reading: str) -> str:
    if reading in ("date", "month"):
        if len(written) == 4:
            return "DIGIT"
        is_day = reading == "date" and span.start + len(before + written) >= span.end - 1
        return "DAY_CARDINAL" if is_day else "MONTH_CARDINAL"
    if reading == "time" and before:
        return "MINUTE_CARDINAL"
    if reading in ("digits", "phone", "address") or (span.form, reading) == ("slash", "range"):
        return "DIGIT"
    if before.endswith("."):
        return "DIGIT"
    return "NUM_TWO_LIANG" if reading == "two" else "CARDINAL"
