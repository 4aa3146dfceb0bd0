"""The signs between Vietnamese numbers and words: dashes, slashes and the like."""

import regex

from bytenorm.spoken.cues import Readings
from bytenorm.spoken.numerals import END
from bytenorm.spoken.pack import Form, Match, Pack, any_of
from bytenorm.text.syllables import is_syllable

_AMOUNT = r"\d(?: ?(?:\p{L}{1,5}[23²³]?|[%$€£¥₫°℃]C?))"
_WORD = r"\p{L}{1,7}"
_MONEY = r"\b(?i:(?<!(?:hợp|hội|cộng) )đồng|nghìn|ngàn|triệu|t[ỷỉ]|đô|usd|vn[dđ])"

_EQUATION = regex.compile(r" ?[\d.,]{1,30} ?=")
_QUARTER = regex.compile(r"(?<=\b(?:[IV]{1,3}|[QqTt]\d) ?)/ ?(?:19|20)\d\d\b")
_AFTER_PHONE = regex.compile(r"(?<=\b0\d{8,10} ?)")
_AFTER_TRANSACTION = regex.compile(
    r"(?i)(?<=\b(?:gd|ps|giao dịch|phát sinh|biến động|thay đổi|số tiền|(?:tk|tài khoản) [\dx*.]+)"
    r"[ :|]{1,3})"
)


def sign_forms(pack: Pack) -> list[Form]:
    price = rf"{pack.currency}?\d"
    ranges = [
        rf"(?<=\d|{_AMOUNT})[-–—~](?=-?{price})",  # 5kg-7kg
        rf"(?<=\d |{_AMOUNT} )[-–~](?= -?{price})",  # 5kg - 7kg
        r"(?<=\d )[-–~](?=\d{1,9}(?: \p{L}|k\b|tr\b))",  # 35 -55k
        r"(?<=\b[IVX]{1,5} ?)[-–](?= ?[IVX]{1,5}\b)",  # XIX-XX
    ]
    persons = any_of(pack.tables["persons"].split(", "))
    return [
        Form("range", "$", "|".join(ranges), _between),
        Form("sign", "$", r"(?<=\d ?)-(?= ?[\d.,]{1,30} ?=)|(?<=\^)-(?=\d)", _minus),
        # No phone number is negative.
        Form("sign", "$", rf"(?<![\p{{L}}\d)%-])[-–](?={price})(?!0\d{{8}})", _negative),
        Form("sign", "$", rf"~(?= ?{price})", lambda _: {"symbol": "khoảng"}),
        Form("sign", "$", r"#(?=\d)", lambda _: {"symbol": "số"}),
        Form("times", "a$", rf"(?<=\d ?|{_AMOUNT} ?)[x*](?= ?\d)", lambda _: {"symbol": "nhân"}),
        Form("power", "$", r"(?<=[\p{L}\d)])\^(?=-?\d)", lambda _: {"symbol": "mũ"}),
        Form("or", "$", rf"(?i)(?<=\b{persons})/(?={persons}\b)", lambda _: {"silent": " "}),
        Form("per", "$", _per_pattern(pack), lambda match: _per(pack, match)),
        Form("or", "$", rf"(?<=\b(?P<a>{_WORD}))/(?=(?P<b>{_WORD})\b)", _or),
        Form("inches", "$", r"(?<=(?<!'[^']{0,60})\d)(?:'')", lambda _: {"measure": "inch"}),
        Form(
            "minutes",
            "$",
            r"(?<=(?<!['‘][^'’]{0,60}|\w)\d{1,3})['′](?!\w)",
            lambda _: {"time": "phút"},
        ),
    ]


def _per_pattern(pack: Pack) -> str:
    shares = any_of(pack.tables["shares"].split(", "))
    slashes = [
        rf"(?<=\d ?|{_AMOUNT}(?:/{_WORD}){{0,2}} ?)/(?= ?[\p{{L}}\d])",  # 550k/bộ
        r"/(?=\d)",  # đồng/100
        # 3 buổi học/tuần, but not 2 áo màu xanh/đỏ
        rf"(?<={_AMOUNT}(?:[ /]{_WORD}){{1,2}} ?)/(?= ?(?:(?i:{shares})\b|{pack.unit}))",
        rf"(?<={_MONEY} ?)/(?= ?\p{{L}})",  # triệu đồng/tháng
        r"(?<=\p{Lu})/(?=\p{Lu})",  # in the number of a document: QĐ/UB
        rf"(?<=\p{{L}})/(?=\w\w)(?={pack.unit})",  # mg/dl
    ]
    share = rf"(?P<short>{any_of(pack.tables['short_shares'])}){END}|(?P<unit>{pack.unit})"
    return rf"(?:{'|'.join(slashes)})(?: ?(?:{share}))?"


def _per(pack: Pack, match: Match) -> Readings:
    if _QUARTER.match(match.string, match.start()):
        return {"symbol": "năm"}
    share = pack.tables["short_shares"].get(match["short"]) or pack.unit_words(match["unit"])
    return {"symbol": pack.join("trên", share)}


def _or(match: Match) -> Readings:
    """A slash between two words, as in có/không, is not said."""
    words = match.group("a", "b")
    are_words = all(len(word) > 1 and is_syllable(word.lower()) for word in words)
    return {"silent": " "} if are_words else {}


def _between(match: Match) -> Readings:
    if _AFTER_PHONE.match(match.string, match.start()):
        return {}
    return _minus(match) if _EQUATION.match(match.string, match.end()) else {"range": "đến"}


def _minus(match: Match) -> Readings:
    return {"symbol": "trừ"}


def _negative(match: Match) -> Readings:
    debited = _AFTER_TRANSACTION.match(match.string, match.start())
    return {"negative": "trừ" if debited else "âm"}
