"""Vietnamese spans that are made of letters: Roman numerals, acronyms and parts of addresses."""

import regex

from bytenorm.spoken.cues import Readings
from bytenorm.spoken.numerals import END, ROMAN, roman
from bytenorm.spoken.pack import Form, Match, Pack
from bytenorm.text.syllables import is_syllable

ORDINALS = {1: "nhất", 4: "tư"}

_AREAS = {"p": "phường", "q": "quận", "h": "huyện", "x": "xã", "tt": "thị trấn", "kp": "khu phố"}
_ROADS = {"ql": "quốc lộ", "tl": "tỉnh lộ"}

_NUMBERED = regex.compile(
    r"(?i)(?<=\b(?:thế k[ỷỉ]|thiên niên k[ỷỉ]|chương|phần|mục|đoạn|khoản|điều|phụ lục|kh[oó][aá]"
    r"|qu[ýí]|thứ|số|năm|tập|quyển|kỳ|kì|đợt|lần|cấp|hạng|loại|bậc|độ|nhóm|vùng|khu vực|tuýp"
    r"|giai đoạn|đại hội|hồi|bài|thế chiến|quân khu|trung ương|đời|vòng) "
    r"|\b[IVX]{1,5} ?(?:[-–,]|và|đến) ?)"
)
_AFTER_SECTION = regex.compile(r"(?i)(?<=\b(?:chương|phần|mục|đoạn|khoản|điều|phụ lục|hồi|thứ) )")
_HEADING = regex.compile(r"(?<=(?:^|\n)[ \t]{0,8})[IVX]+[.)/] ?(?P<word>\p{Lu}\p{L}*)")
_SHOUTING = regex.compile(r"(?<=\p{Lu}{2} )|\p{Lu}+ \p{Lu}{2}")
_CLAUSE_END = regex.compile(r" ?(?:[^\p{L}\d ]|$)")
_YEAR_NEXT = regex.compile(r" ?(?:[/-]|năm)? ?(?:19|20)\d\d\b")
_AFTER_ACCOUNTS = regex.compile(
    r"(?i)(?<=\b(?:lợi nhuận|doanh (?:thu|số)|lãi|lỗ|kết quả|báo cáo|kinh doanh|tài chính|bctc|kqkd"
    r"|lnst|gdp|tăng trưởng)(?: ròng| sau thuế| trong)? )[Qq][1-4]\b"
)
_PLACE_WORD = r"\b(?i:ở|tại|tới|đến|về|thuộc|qua|gần|bên|giao|ship|địa chỉ:?) "
_AREA_WORD = r"(?:(?i:q\.? ?\d|quận\b|tp\b|tphcm|thành phố)|Q\.? ?\p{Lu})"
_NAME = r"\p{Lu}\p{Ll}{1,6}"
_IN_ADDRESS = regex.compile(
    "|".join(
        [
            rf"(?<={_PLACE_WORD})",  # nhà ở P5
            rf"(?<=\d\w?(?: \p{{L}}{{1,7}}){{1,5}} ?[,-] ?)(?<={_NAME} ?[,-] ?)",  # 12 Lê Lợi, P5
            r"(?<=\b(?i:phường|xã|ấp|khu phố|kp|[px]\.?) ?[^,\n]{1,25}, ?)",  # P5, Q. Tân Bình
            rf"[^,\n]{{1,25}}?[ ,.-]{{1,3}}{_AREA_WORD}",  # P5 Q3
        ]
    )
)
# News names people by an initial: "anh Nguyễn Văn H. Sau đó ..."
_AFTER_PERSON = regex.compile(
    r"(?<=\b(?:(?i:anh|chị|ông|bà|em|cháu|bé|cô|chú|bị cáo|nạn nhân)(?: \p{Lu}\p{Ll}*){0,3}"
    r"|Văn|Thị) |\p{Lu}\.)"
)


def letter_forms(pack: Pack) -> list[Form]:
    """Those that go before codes, and so before the letters of an acronym."""
    numbered = [
        r"(?P<name>[tT])(?P<number>[2-7])",  # T7
        r"(?P<name>[Pp])(?:\. ?)?(?P<number>\d\d?)",  # P5, P. 5
        r"(?P<name>[Qq]|(?i:kp))\.? ?(?P<number>\d\d?)",  # Q 3, KP.3
        r"(?P<name>(?i:ql|tl))\.? ?(?P<number>\d\d?)(?P<branch>[A-Ha-h])?",  # QL1A
    ]
    return [
        Form(
            "numbered",
            "a",
            rf"(?:{'|'.join(numbered)})(?![.,]\d){END}",
            lambda match: _numbered(pack, match),
        ),
        Form("area", "a", rf"(?P<name>[PQHX]|TT)\.(?= ?{_NAME})", _area),
    ]


def _numbered(pack: Pack, match: Match) -> Readings:
    """T7 is Saturday, Q.3 a district or a quarter, and P.12 a ward."""
    text, name, number = match.string, match["name"].lower(), match["number"]
    dated = _YEAR_NEXT.match(text, match.end())
    code = pack.code(match)
    if name == "t":
        words = ORDINALS[4] if number == "4" else pack.count(number)
        return {"ordinal": f"{'tháng' if dated else 'thứ'} {words}"} | code
    if name == "q" and (dated or _AFTER_ACCOUNTS.match(text, match.start())):
        return {"ordinal": f"quý {pack.count(number)}"} | code
    # P30 is a telephone and TL20 a price, unless an address stands around them.
    needs_address = name == "tl" or (name == "p" and not match[0].startswith("P."))
    if needs_address and not _IN_ADDRESS.match(text, match.start()):
        return {}
    words = pack.join(
        (_AREAS | _ROADS)[name], pack.count(number), pack.spell(match["branch"] or "")
    )
    return {"ordinal": words} | code


def _area(match: Match) -> Readings:
    """The P. of "P. Bến Thành"."""
    text, start = match.string, match.start()
    if _AFTER_PERSON.match(text, start) or not _IN_ADDRESS.match(text, start):
        return {}
    return {"word": _AREAS[match["name"].lower()]}


def word_forms(pack: Pack) -> list[Form]:
    """Those that go after codes and numbers."""
    return [
        Form(
            "roman",
            "a",
            rf"(?:{ROMAN}|{ROMAN.lower()}){END}(?!-\p{{Ll}})",
            lambda match: _roman(pack, match),
        ),
        Form(
            "acronym",
            "a",
            # Not the letters of :D or T_T.
            r"(?:[A-ZĐ]{2,8}+|(?<![:;=_^]|T\.)[A-ZĐ](?![_^]|\.T\b))(?!\p{L}|['’]\p{L})",
            lambda match: _acronym(pack, match),
        ),
    ]


def _roman(pack: Pack, match: Match) -> Readings:
    written = match[0]
    if written and _is_heading(match):
        return {"cardinal": pack.cardinal(roman(written))}
    if not written or not _is_numeral(pack, match):
        return {}
    value = roman(written)
    readings = {"cardinal": pack.cardinal(value)}
    if value in ORDINALS:
        readings["ordinal"] = ORDINALS[value]
    return readings | {"letters": pack.spell(written)}


def _is_heading(match: Match) -> bool:
    """ "V. Kết luận" opens a section, and "V. Putin" names a person."""
    heading = _HEADING.match(match.string, match.start())
    return heading is not None and is_syllable(heading["word"].lower())


def _is_numeral(pack: Pack, match: Match) -> bool:
    written, text = match[0], match.string
    if written.upper() in ("C", "D", "L", "M"):  # phụ lục C, số M
        return False
    is_large = not regex.fullmatch("(?i)[ivx]+", written)
    if is_large and len(written) == 2 and not _AFTER_SECTION.match(text, match.start()):  # vòng CV
        return False
    numbered = _NUMBERED.match(text, match.start())
    if written.islower():  # "phần vi phạm" is a word, and "khoản vi." a number
        wordlike = is_syllable(written) or len(written) == 1 or written in pack.units
        return bool(numbered and (not wordlike or _CLAUSE_END.match(text, match.end())))
    if numbered:
        return True
    return bool(regex.fullmatch("[IVX]{2,}", written)) and written != "XXX" and not _is_word(match)


def is_shouted(text: str, start: int) -> bool:
    """Whether the capitals that start here stand beside another word in capitals."""
    return bool(_SHOUTING.match(text, start))


def _is_word(match: Match) -> bool:
    return is_syllable(match[0].lower()) and is_shouted(match.string, match.start())


def _acronym(pack: Pack, match: Match) -> Readings:
    letters = match[0]
    if letters == "AI" and not _is_word(match):
        return {"letters": "ây ai"}
    if is_syllable(letters.lower()) or (words := pack.word(letters)) == letters:
        return {}
    usual = pack.tables["usual_senses"].get(letters)
    return {"word": usual, "letters": words} if usual else {"letters": words}
