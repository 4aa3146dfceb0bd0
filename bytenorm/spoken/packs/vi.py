"""Vietnamese."""

from functools import cache, lru_cache

import regex
from unicode_rbnf import RbnfEngine

from bytenorm.spoken.cues import Readings
from bytenorm.spoken.numerals import (
    END,
    FIRST,
    WHOLE,
    is_day,
    is_month,
    is_padded,
    is_time,
    is_year,
    number_pattern,
    values,
)
from bytenorm.spoken.pack import Form, Match, Pack
from bytenorm.spoken.packs.vi_amounts import is_small_sum, settled_amount
from bytenorm.spoken.packs.vi_letters import ORDINALS, letter_forms, word_forms
from bytenorm.spoken.packs.vi_signs import sign_forms
from bytenorm.text.syllables import is_syllable

_BILLION = 10**9
_SCALES = {"k": 3, "tr": 6, "t": 9, "ty": 9, "tỷ": 9, "tỉ": 9, "triệu": 6, "củ": 6, "m": 6}
_POWERS = {3: "nghìn", 6: "triệu", 9: "tỷ"}
_STYLES = {
    "northern": {"lẻ": "linh"},
    "southern": {"nghìn": "ngàn", "mươi tư": "mươi bốn"},
}
_COUNTS = r"\b(?:đơn vị|bằng|theo|mấy|vài|mỗi|từng|nửa|nhiêu|một|hai|ba|chục|mươi|trăm|nghìn|ngàn)"

# "hôm 3/4" and "sáng nay (3/4)" need no "ngày" of ours.
_SAYS_DAY = regex.compile(
    r"(?i)(?<=\b(?:ng[àa]y|h[ôo]m|m[ùồ]ng|sáng|trưa|chiều|tối|đêm|khuya|nay|qua|mai|phiên|dịp|lễ"
    r"|tết|quốc khánh|đường|phố)[ (:,]{0,3})"
)
_SAYS_MONTH = regex.compile(r"(?i)(?<=\bth[áa]ng[ (:]{0,3})")
_SAYS_PERIOD = regex.compile(r"(?i)(?<=\b(?:qu[ýí]|đợt|kỳ|kì|tuần|số|lần) )")
_WHOLE_PART = regex.compile(r"(?i)(?<=(?<![\w/.,:]|(?:thứ|lúc|ngày|số|vòng|lớp|[hg]|giờ) )\d\d? )")
_AFTER_LANE = regex.compile(
    r"(?i)(?<=\b(?:h[ẻe]m|ngõ|ngách|kiệt|số nhà|địa chỉ|dia chi|đ/?c)(?: số| là| ?:)? ?)"
)


@cache
def _engine() -> RbnfEngine:
    return RbnfEngine.for_language("vi")


@lru_cache(maxsize=1 << 15)
def _cardinal(number: int, style: str) -> str:
    if number >= 10**15:  # beyond this, the library's floats lose digits
        billions, rest = divmod(number, _BILLION)
        return f"{_cardinal(billions, style)} tỷ" + f" {_cardinal(rest, style)}" * bool(rest)
    words = _engine().format_number(number, ruleset_names=["spellout-cardinal"]).text
    for usual, regional in _STYLES[style].items():
        words = words.replace(usual, regional)
    return words


class Vietnamese(Pack):
    language = "vi"
    styles = tuple(_STYLES)
    reading_names = (
        *("cardinal", "decimal", "ordinal", "digits", "version", "code", "date", "month"),
        *("time", "range", "score", "ratio", "fraction", "measure", "money", "age", "letters"),
    )

    def cardinal(self, number: int) -> str:
        return _cardinal(number, self.style)

    def forms(self) -> list[Form]:
        number = rf"(?P<number>{number_pattern('., ', '.,')})"
        named = r"(?i:(?:nghìn|ngàn|triệu) t[ỷỉ]|nghìn|ngàn|triệu|t[ỷỉ])"
        scale = rf"(?P<scale> ?{named}| ?(?:[kK]|[tT][rR])|ty|[tTMB]){END}"
        unit = rf" ?(?P<unit>{self.unit})"
        clock = r"(?: ?(?P<noon>(?i:[ap]m|[ap]\.m\.))" + END + ")?"
        day = r"(?P<day>\d\d?)"
        side = r"\d{1,5}(?:[.,]\d{1,3})?(?:m\d\d?|[cmd]?m)?"
        house = r"\d{1,4}(?:[A-FH]|[abce]|(?<!0)d)?"
        return [
            *self.first_forms(),
            Form(
                "phone",
                "0$",
                rf"{FIRST}(?:(?:\(\+\d{{1,3}}\) ?|\+\d{{1,3}}[ .-]?|\(0\d{{1,3}}\) ?|0)"
                r"\d{1,10}(?:(?P<gap>[ .-])\d{2,8}(?:(?P=gap)\d{2,4}){0,3})?"
                rf"|1[89]00(?:[ .]|-(?!19|2[01]))?\d\d[ .]?\d\d(?:[ .]?\d\d)?){WHOLE}",
                self._phone,
            ),
            Form(
                "plate",
                "#",
                rf"\d\d-?[A-ZĐ]{{1,2}}\d? ?[- ] ?(?:\d{{3}}\.\d\d|\d{{4,5}}){END}",
                self._plate,
            ),
            Form(
                "house",
                "#",
                rf"{FIRST}{house}(?:/{house}){{1,4}}(?![.,/]\d){END}",
                self._house,
            ),
            Form(
                "size",
                "#",
                rf"{FIRST}{side}(?:[xX×*]{side}){{1,3}}(?![.,]\d){END}",
                self._size,
            ),
            Form(
                "date",
                "#",
                rf"{FIRST}(?:{day}(?P<gap>[/.-])(?P<month>\d\d?)(?P=gap)(?P<year>\d{{4}}|(?<=/)\d\d)"
                rf"|(?P<year>\d{{4}})(?P<gap>[/.-])(?P<month>\d\d?)(?P=gap){day})(?![.,/]?\d)",
                self._date,
            ),
            Form(
                "days",
                "#",
                rf"{FIRST}(?P<first>\d\d?)[-–]{day}(?P<gap>[/.])(?P<month>\d\d?)"
                rf"(?:(?P=gap)(?P<year>\d{{4}}))?{WHOLE}(?! ?{self.unit}| {named})",
                self._days,
            ),
            Form(
                "clock",
                "#",
                rf"{FIRST}(?P<hour>\d{{1,4}}):(?P<minute>\d{{1,4}})(?::(?P<second>\d\d))?"
                rf"(?![.,:]?\d)(?: ?(?:h|giờ|phút|giây){END})?{clock}",
                self._clock,
            ),
            Form(
                "time",
                "0",
                rf"{FIRST}(?:(?P<hour>\d\d?)(?:[hH]|g(?=\d))"
                r"(?:(?P<minute>\d\d?)(?:(?:ph?|m|['’]|:)(?:(?P<second>\d\d?)s?)?(?<!:)| phút)?)?"
                r"|(?P<minute>\d{1,3})(?:ph?(?=\d)|m(?=\d\d?s))(?P<second>\d\d?)s?"
                rf"|(?P<hour>\d\d?)(?= ?(?i:[ap]m){END})){clock}{END}",
                self._time,
            ),
            Form(
                "split",
                "#",
                rf"{FIRST}(?P<whole>\d{{1,3}})(?P<unit>(?i:tr|k)|t[ỷỉy]?|triệu|củ|kg|km|m|l)"
                rf"(?P<rest>\d{{1,3}})(?![.,]\d)(?: ?(?P<currency>(?i:đ|vn[dđ])))?{END}",
                self._split,
            ),
            Form(
                "scientific",
                "#",
                rf"(?P<whole>\d)(?:[.,](?P<places>\d{{1,30}}))?[eE](?P<power>[+-]?\d{{1,3}})"
                rf"(?:{unit}|{END})",
                self._scientific,
            ),
            Form(
                "month",
                "0",
                rf"(?<=(?i:tháng) )(?P<a>\d\d?) (?P<b>(?:19|20)\d\d){WHOLE}{END}",
                self._dates,
            ),
            Form("season", "#", rf"{FIRST}(?P<a>\d{{4}})/(?P<b>\d{{4}}|\d\d){WHOLE}", self._season),
            Form(
                "slash",
                "#",
                rf"{FIRST}(?P<a>\d{{1,9}})/(?P<b>\d{{1,9}})(?![.,:]?\d|/[\d\p{{Lu}}])"
                rf"(?:(?![gA-Z]\b|(?<!24/24)h\b)(?P<unit>{self.unit}))?",
                self._slash,
            ),
            Form(
                "chain", "#", rf"{FIRST}\d{{1,30}}+(?:-\d{{1,30}}+){{2,15}}(?![.,/]\d)", self._chain
            ),
            Form(
                "dash",
                "0",
                rf"{FIRST}(?P<a>\d{{1,9}})(?:[-–]| [-–] )(?P<b>\d{{1,9}}){WHOLE}{END}(?![%°℃$€₫])",
                self._dash,
            ),
            Form(
                "price",
                "a$",
                rf"(?P<unit>{self.currency}) ?{number}(?:{scale})?",
                self._amount,
            ),
            Form("measure", "0", rf"{number}(?:{scale}(?:{unit})?|{unit})", self._amount),
            # Text messages have no đ: 20.000d
            Form("dong", "#", rf"(?P<whole>\d{{1,3}}(?:[.,]\d{{3}}){{1,4}})[dD]{END}", self._dong),
            Form(
                "dot",
                "#",
                rf"{FIRST}(?P<number>(?P<a>\d\d?)\.(?P<b>\d\d?|\d{{4}}))(?![.,]?\d){END}",
                self._dot,
            ),
            Form(
                "version",
                "#a",
                r"(?![1-9]\d{0,2}(?:\.\d{3}){2})\d{1,30}+(?:\.\d{1,30}+){2,15}"
                r"|[vV]\d{1,9}+(?:\.\d{1,9}+){1,9}",
                self.version,
            ),
            Form(
                "unit",
                "a",
                rf"(?:[kcdm]?m[23²³]|kWh|USD|EUR|VND|mmHg|km(?=/h)|(?<=(?i:{_COUNTS}) )k[mg]){END}",
                self._unit,
            ),
            *letter_forms(self),
            Form(
                "code",
                "#a",
                r"(?!(?<=\d)x\d)(?:[A-Za-zĐ]{1,12}+-?\d{1,30}+[A-Za-z]{0,4}+|\d{1,30}+[A-Za-z]{1,3}+)"
                rf"(?:(?:(?<=\p{{L}}\d{{1,4}})-(?=\d{{3}}))?\d{{1,30}}+[A-Za-z]{{0,4}}+){{0,9}}(?![.,]\d){END}",
                self._code,
            ),
            Form("number", "0", number, self._number),
            *word_forms(self),
            *sign_forms(self),
            *self.last_forms(),
        ]

    def _scale(self, written: str) -> str:
        written = written.strip()
        if len(written) > 2 or written.lower() in ("tỷ", "tỉ"):
            return written
        power = 9 if written == "B" else _SCALES[written.lower()]
        return self.cardinal(10**power).partition(" ")[2]

    def _quantities(self, written: str) -> Readings:
        return {
            reading: self.join(
                self.count(whole), places and self._places(places, written[-len(places) - 1])
            )
            for reading, (whole, places) in values(written, ",").items()
        }

    def _places(self, places: str, mark: str) -> str:
        mark = "phẩy" if mark == "," else "chấm"
        counted = len(places) == 2 and "0" not in places
        return f"{mark} {self.count(places) if counted else self.digits(places)}"

    def _number(self, match: Match) -> Readings:
        written = match[0]
        readings = self._quantities(written)
        if not written.isdigit():
            if len(written) == 3 and written[1] == "," and int(written[0]) + 1 == int(written[2]):
                readings["range"] = self.digits(written)  # "2,3 cái" is two or three
            return readings
        if len(written) > 2 or is_padded(written):
            digits = {"digits": self.digits(written)}
            return digits | readings if is_padded(written) else readings | digits
        if int(written) in ORDINALS:
            readings["ordinal"] = ORDINALS[int(written)]
        return readings

    def _amount(self, match: Match) -> Readings:
        number, scale, unit = match.group("number", "scale", "unit")
        if unit == "in" and " " in match[0]:  # 2 in 1
            return {}
        if settled := settled_amount(self, match):
            return settled
        tail = self.join(scale and self._scale(scale), self.unit_words(unit))
        quantities = self._quantities(number)
        if len(quantities) > 1:  # no price has three decimal places, but 2,268 tỷ does
            price = not scale and unit in self.currencies
            order = ["cardinal", "decimal"] if price else quantities
            return {reading: f"{quantities[reading]} {tail}" for reading in order}
        [words] = quantities.values()
        readings = {"money" if scale else "measure": f"{words} {tail}"}
        suffix = match[0][len(number) :] if match[0][0].isdigit() else ""
        if suffix.strip() == "g" and number.isdigit() and is_time(number):
            readings["time"] = f"{words} giờ"
        elif suffix == "t":
            if is_small_sum(match):
                readings["money"] = f"{words} triệu"
            readings["age"] = f"{words} tuổi"
        elif suffix in ("T", "B", "M", "K", "k", "A", "V", "s", "p") and number.isdigit():
            code = self.code(match)
            usually_code = suffix in "TBMA" or (suffix == "p" and len(number) > 2)
            return code | readings if usually_code else readings | code
        return readings

    def _dong(self, match: Match) -> Readings:
        return {"money": f"{self.count(regex.sub('[.,]', '', match['whole']))} đồng"}

    def _house(self, match: Match) -> Readings:
        """12/5A, and "hẻm 12/5/13". Without a letter or such a word, it may be a date."""
        parts = match[0].split("/")
        in_lane = len(parts) > 2 and _AFTER_LANE.match(match.string, match.start())
        if not in_lane and all(part.isdigit() for part in parts):
            return {}
        return {"ratio": " trên ".join(self.piecewise(part, self.count, {}) for part in parts)}

    def _size(self, match: Match) -> Readings:
        """4x15m and 1m2x2m, where 1m2 is a length."""
        sides = []
        for side in regex.split("[xX×*]", match[0]):
            metres, _, rest = side.partition("m")
            if rest.isdigit() and int(metres[0]) < 3 and len(metres) == 1:
                sides.append(f"{self.count(metres)} mét {self.label(rest)}")
            else:
                sides.append(self.recite(side))
        return {"measure": " nhân ".join(sides)}

    def _split(self, match: Match) -> Readings:
        """2tr5 and 1m65: the unit stands where the decimal mark would."""
        whole, unit, rest = match.group("whole", "unit", "rest")
        if unit in ("m", "km", "kg", "l"):
            split = {"decimal": self.join(self.count(whole), self.units[unit], self.label(rest))}
            if unit + rest not in self.units:
                return split
            return {"measure": f"{self.count(whole)} {self.units[unit + rest]}"} | split
        in_shop = unit == "t" and is_small_sum(match)
        power = _SCALES["tr" if in_shop else unit.lower()]
        value = int(whole + rest.ljust(power, "0"))
        words = self.join(self.cardinal(value), self.unit_words(match["currency"]))
        return {"money": words} | self.code(match)

    def _scientific(self, match: Match) -> Readings:
        whole, places, power, unit = match.group("whole", "places", "power", "unit")
        number = self.join(self.count(whole), places and self._places(places, match[0][1]))
        power = self.join("trừ" * (power[0] == "-"), self.count(power.lstrip("+-")))
        return {"decimal": self.join(number, "nhân mười mũ", power, self.unit_words(unit))}

    def _phone(self, match: Match) -> Readings:
        if sum(map(str.isdigit, match[0])) < 8 or regex.match(r"0\d?[.-]\d\d?[.-]|0[.,]", match[0]):
            return {}
        return {"digits": self.piecewise(match[0], self.digits, {"+": "cộng"})}

    def _plate(self, match: Match) -> Readings:
        return {
            "code": f"{self.label(match[0][:2])} {self.piecewise(match[0][2:], self.digits, {})}"
        }

    def _code(self, match: Match) -> Readings:
        written = match[0]
        # In 2x3, "lan1" and "2con" the letters are words, and the numbers are counted.
        letters = regex.findall(r"\p{L}+", written)
        if letters[0] == "x" and written[0].isdigit() and written[-1].isdigit():
            return {}
        if letters == ["x"] and regex.fullmatch(r"x(?:[2-9]|10)", written):  # tăng x2
            return {"code": f"nhân {self.count(written[1:])}"}
        if letters == ["d"] and written.endswith("00d"):
            return {"money": f"{self.count(written[:-1])} đồng"}
        if all(len(run) > 2 and run.islower() and is_syllable(run) for run in letters):
            return {}
        return self.code(match)

    def _month(self, month: str) -> str:
        return "tư" if int(month) == 4 else self.count(month)

    def _day(self, match: Match, days: str, month: str, year: str | None = None) -> str:
        said = _SAYS_DAY.match(match.string, match.start())
        words = self.join(None if said else "ngày", days, "tháng", self._month(month))
        return (
            f"{words} năm {self.label(year) if len(year) == 2 else self.count(year)}"
            if year
            else words
        )

    def _month_of_year(self, match: Match, month: str, year: str) -> Readings:
        if not (is_month(month) and is_year(year)):
            return {}
        if _SAYS_PERIOD.match(match.string, match.start()):  # quý 1/2020
            return {"month": f"{self.count(month)} năm {self.count(year)}"}
        said = _SAYS_MONTH.match(match.string, match.start())
        words = self.join(None if said else "tháng", self._month(month), "năm", self.count(year))
        return {"month": words}

    def _dates(self, match: Match) -> Readings:
        a, b = match.group("a", "b")
        if is_day(a, b):
            return {"date": self._day(match, self.count(a), b)}
        return self._month_of_year(match, a, b)

    def _date(self, match: Match) -> Readings:
        day, month, year = match.group("day", "month", "year")
        if not is_day(day, month):
            day, month = month, day  # 12/25/2024 can only be month first
        if not is_day(day, month):
            return {}
        return {"date": self._day(match, self.count(day), month, year)}

    def _days(self, match: Match) -> Readings:
        first, day, month, year = match.group("first", "day", "month", "year")
        if not is_day(day, month) or int(first) >= int(day):
            return {}
        if match["gap"] == "." and not (year or _SAYS_DAY.match(match.string, match.start())):
            return {}
        return {"date": self._day(match, f"{self.count(first)} đến {self.count(day)}", month, year)}

    def _time(self, match: Match) -> Readings:
        hour, minute, second, noon = match.group("hour", "minute", "second", "noon")
        parts = [(hour, "giờ"), (minute, "phút"), (second, "giây")]
        said = [(n, name) for n, name in parts if n]
        words = [f"{self.count(n)} {name}" for at, (n, name) in enumerate(said) if not at or int(n)]
        if noon and hour:
            after_noon = "trưa" if int(hour) == 12 else "chiều" if int(hour) % 12 < 6 else "tối"
            before_noon = "đêm" if int(hour) == 12 else "sáng"
            words.append(before_noon if noon[0] in "aA" else after_noon)
        return {"time": " ".join(words)}

    def _clock(self, match: Match) -> Readings:
        numbers = [n for n in match.group("hour", "minute", "second") if n]
        readings = self._time(match) if is_time(*numbers) else {}
        if match[0][-1].isdigit() and not (readings and match["second"]):
            counts = [self.label(n) if is_padded(n) else self.count(n) for n in numbers]
            readings |= {"ratio": " trên ".join(counts), "score": " ".join(counts)}
            if "time" not in readings and len(numbers) == 2 and is_time("0", *numbers):
                readings["time"] = "{} phút {} giây".format(*map(self.count, numbers))
            if is_year(numbers[1]):  # ISO 9001:2015
                return {"version": " hai chấm ".join(counts)}
        return readings

    def _season(self, match: Match) -> Readings:
        a, b = match.group("a", "b")
        follows = is_year(a) and str(int(a) + 1).endswith(b)
        return (
            {"range": f"{self.count(a)} {self.label(b) if len(b) == 2 else self.count(b)}"}
            if follows
            else {}
        )

    def _slash(self, match: Match) -> Readings:
        a, b, unit = match["a"], match["b"], self.unit_words(match["unit"])
        dates = {} if unit else self._dates(match)
        padded = is_padded(a) or is_padded(b)
        over = [self.digits(n) if is_padded(n) else self.count(n) for n in (a, b)]
        ratio = {"ratio": self.join(" trên ".join(over), unit)}
        if padded or not int(b):
            return dates | ratio
        words = self.join(self.count(a), "phần", "tư" if b == "4" else self.count(b), unit)
        fraction, simple = {"fraction": words}, int(a) < int(b) <= 10
        if simple and _WHOLE_PART.match(match.string, match.start()):
            return {"fraction": f"và {words}"}
        if simple and unit:
            return fraction
        return fraction | dates | ratio if simple else dates | ratio | fraction

    def _dash(self, match: Match) -> Readings:
        a, b = match.group("a", "b")
        counts = self.count(a), self.count(b)
        span = {"range": "{} đến {}".format(*counts)}
        if regex.match(r" ?=", match.string, pos=match.end()):
            return {"range": "{} trừ {}".format(*counts)}
        if is_year(a):
            month = self._month_of_year(match, b, a) if len(b) == 2 and b < a[2:] else {}
            return span | month
        if max(len(a), len(b)) > 3 and (len(b) > len(a) + 1 or int(a) > int(b) or is_padded(a)):
            return self._dates(match) | {"digits": self.digits(match[0])} | span
        score = {"score": " ".join(counts)}
        rises = 0 < int(a) < int(b) and not is_padded(b)
        return span | self._dates(match) | score if rises else score | self._dates(match) | span

    def _dot(self, match: Match) -> Readings:
        a, b = match.group("a", "b")
        dates, number = self._dates(match), self._quantities(match[0])
        if len(b) == 4 and b < "1900" and not _SAYS_MONTH.match(match.string, match.start()):
            dates = {}  # 1.1345 is a rate of exchange
        readings = dates | number if is_padded(a) or "month" in dates else number | dates
        if is_time(a, b):
            readings["time"] = self.join(self.count(a), "giờ", self.count(b) * bool(int(b)))
        return readings

    def _chain(self, match: Match) -> Readings:
        """4-4-2, 5-10-15, or the groups of a card number."""
        groups = match[0].split("-")
        say = self.label if max(map(len, groups)) < 3 else self.digits
        return {"digits": " ".join(map(say, groups))}

    def _unit(self, match: Match) -> Readings:
        return {"measure": self.unit_words(match[0])}
