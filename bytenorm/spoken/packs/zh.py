"""Mandarin.

A hyphen or slash between numbers is mostly a span of its own, and so is each number beside it.
"""

import regex

from bytenorm.spoken.cues import Readings
from bytenorm.spoken.numerals import (
    END,
    FIRST,
    ROMAN,
    WHOLE,
    is_day,
    is_month,
    is_padded,
    is_time,
    is_year,
    number_pattern,
    roman,
)
from bytenorm.spoken.pack import Form, Match, Pack

_DIGITS = "零一二三四五六七八九"
_POWERS = ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十"))
_LEADING_TWO = regex.compile(r"^二(?=[千万亿])|(?<=[万亿])二(?=千)")
_AFTER_NUMBER = regex.compile(
    r"(?<=\d ?(?:[a-z]{1,3}|°C|[%℃年月日号时点分秒岁元米度万亿]|世纪|年代) ?)"
)
# MRTV-4, 歼-20, 铀-235
_AFTER_NAME = regex.compile(
    r"(?<=\p{Latin}|[歼轰运直苏图安卡氦碳铀钚碘钴铯锶]|米格|伊尔|东风|红旗)"
)
_NUMBER_NEXT = regex.compile(r" ?(?:\p{Sc}?\d|[百千]分之)")
_AFTER_HOUR = regex.compile(r"(?<=[\d一二两三四五六七八九十] ?[点點时時分] ?)0[1-9] ?[分秒]")
_NAME_AND_NUMBER = r"(?<=(?<![A-Za-z])(?P<name>[A-Za-z]{1,20})-?\d[\d.]{0,9}[A-Za-z]?)"
_BETWEEN_NAMES = regex.compile(rf"{_NAME_AND_NUMBER}-(?P=name)-?\d")  # A1-A5
# Qwen2-VL, GPT-4-turbo, Llama-3-8B
_INSIDE_NAME = regex.compile(rf"{_NAME_AND_NUMBER}-(?:[A-Za-z]|[\d.]{{1,5}}[BbKkMm](?![A-Za-z]))")
_AFTER_LETTER = regex.compile(r"(?<=[A-Z])\d{2}")  # the trains K926/927
_ORDINAL = regex.compile(r"(?<=第 ?)")


def _cardinal(number: int) -> str:
    for power, name in _POWERS:
        if number >= power:
            count, rest = divmod(number, power)
            gap = "零" * (rest < power // 10)
            return _cardinal(count) + name + (gap + _cardinal(rest) if rest else "")
    return _DIGITS[number]


class Mandarin(Pack):
    language = "zh"
    space = ""
    # Everywhere but in faces and arrows: >_< =.= ->
    sign_in_use = regex.compile(r"(?<![-=]|[=>@][._]+)(?![=>@][._]+[=<@]|=[)>=])")
    reading_names = (
        *("cardinal", "two", "decimal", "digits", "phone", "date", "month", "time", "fraction"),
        *("range", "score", "minus", "negative", "per", "or", "silent", "letters"),
    )

    def cardinal(self, number: int) -> str:
        """
        >>> [Mandarin().cardinal(number) for number in (12, 112, 2022, 100_010)]
        ['十二', '一百一十二', '两千零二十二', '十万零一十']
        """
        return _LEADING_TWO.sub("两", regex.sub("^一十", "十", _cardinal(number)))

    def label(self, digits: str) -> str:
        return (
            self.count(digits)
            if len(digits) <= 2 and not is_padded(digits)
            else self.digits(digits)
        )

    def spell(self, letters: str) -> str:
        return letters  # Mandarin voices read Latin letters themselves

    def forms(self) -> list[Form]:
        written = number_pattern(",", ".")
        number = rf"(?P<number>{written})"
        scale = r"(?P<scale>[多余]?[十百千万亿]{1,3})?"
        noon = rf"(?: ?(?P<noon>(?i:[ap]m{END}|[ap]\.m\.)))?"
        gap = r"(?P<gap>[/.·-])"
        return [
            *self.first_forms(),
            Form(
                "phone",
                "0$",
                r"(?:\+\d{1,3}[ -]?(?=\d{3}))?(?:1[3-9]\d(?P<gap>[ -]?)\d{4}(?P=gap)\d{4}"
                rf"|(?:0\d{{2,3}}-|\(0\d{{2,3}}\) ?)\d{{7,8}}|[48]00-\d{{3,4}}-\d{{3,4}}){WHOLE}",
                self._phone,
            ),
            Form(
                "date",
                "#",
                rf"{FIRST}(?:(?P<year>\d{{4}}|\d\d(?=/)){gap}(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)"
                rf"|(?P<month>\d\d?){gap}(?P<day>\d\d?)(?P=gap)(?P<year>\d{{4}}))(?![./]?\d)[日号]?",
                self._date,
            ),
            Form(
                "month",
                "#",
                rf"{FIRST}(?:(?P<year>\d{{4}}){gap}(?P<month>\d\d)|(?P<month>0\d|1[012](?=/)){gap}"
                rf"(?P<year>\d{{4}})|(?P<month>0[1-9]){gap}(?P<day>\d\d)){WHOLE}"
                r"(?![\p{Latin}%年赛賽学财球])",
                self._month,
            ),
            Form(
                "clock",
                "0",
                rf"{FIRST}(?P<hour>\d{{1,4}}) ?: ?(?P<minute>\d{{1,4}})(?::(?P<second>\d\d))?"
                rf"(?![.:]?\d)(?:(?P<name>(?(second)秒|分))(?![别別析配享]))?{noon}",
                self._clock,
            ),
            Form(
                "era",
                "0",
                rf"(?P<year>\d{{1,4}}) ?(?P<era>(?i:b\.?c\.?e?|a\.?d\.?)){END}",
                self._era,
            ),
            Form(
                "slash",
                "0",
                rf"{FIRST}(?P<a>\d{{1,9}})(?:/| / )(?P<b>\d{{1,9}})(?![./]?\d)",
                self._slash,
            ),
            Form("version", "#", r"\d{1,30}+(?:\.\d{1,30}+){2,15}", self.version),
            Form(
                "percent",
                "0",
                rf"{FIRST}(?:(?P<low>{written})[-–—~])?{number} ?(?P<unit>[%‰])",
                self._percent,
            ),
            Form("price", "a$", rf"(?P<unit>{self.currency}) ?{number}{scale}", self._amount),
            Form(
                "measure",
                "0",
                rf"(?<![A-Za-z]-?){number}{scale} ?(?P<unit>{self.unit})"
                rf"(?:/(?P<per>{self.unit}))?",
                self._measure,
            ),
            Form("number", "0", number, self._number),
            Form("roman", "a", rf"{ROMAN}(?<=[IVX]){END}", self._roman),
            Form(
                "hyphen",
                "$",
                rf"(?<=\d[^\d,，。;；]{{0,3}})[-–—~](?![-–—~])"
                rf"|(?<![-–—~])[-–—~](?= ?{self.currency}?\d|[百千]分之)",
                self._hyphen,
            ),
            Form("times", "a$", r"(?<=\d ?)[x*](?= ?\d)", lambda _: {"symbol": "乘"}),
            Form("power", "$", r"\^(?P<power>-?\d{1,9})", self._power),
            Form(
                "stroke",
                "$",
                rf"(?:(?<=\d[^\d,，。;；/]{{0,5}})/(?!/)|(?<!/)/(?=\d))(?P<unit>{self.unit})?",
                self._stroke,
            ),
            Form("angle", "$", r"(?<=\d[°度] ?\d\d?)['′]", lambda _: {"symbol": "分"}),
            Form("angle", "$", r"(?<=\d['′分] ?[\d.]{1,5})(?:″|'')", lambda _: {"symbol": "秒"}),
            Form("colon", "$", r"(?<=\d):(?=\d)", lambda _: {"score": "比"}),
            *self.last_forms(),
        ]

    def _quantity(self, written: str) -> Readings:
        """With a point, 1.234 is always a decimal."""
        whole, _, places = written.replace(",", "").partition(".")
        if places:
            return {"decimal": f"{self.count(whole)}点{self.digits(places)}"}
        return {"cardinal": self.count(whole)}

    def _number(self, match: Match) -> Readings:
        written = match[0]
        readings = self._quantity(written)
        if _ORDINAL.match(match.string, match.start()):
            return {reading: words.replace("两", "二") for reading, words in readings.items()}
        if not written.isdigit():
            return readings
        digits = {"digits": self.digits(written)}
        if _AFTER_HOUR.match(match.string, match.start()):  # 8点05分 says its zero
            return {"cardinal": digits["digits"]}
        if written == "2":
            readings["two"] = "两"
        elif len(written) > 2 and "1" in written and not regex.fullmatch(r"\d\d?00+", written):
            digits["phone"] = digits["digits"].replace("一", "幺")
        return digits | readings if is_padded(written) else readings | digits

    def _amount(self, match: Match) -> Readings:
        quantity = {"two": "两"} if match["number"] == "2" else self._quantity(match["number"])
        tail = (match["scale"] or "") + self.unit_words(match["unit"])
        return {reading: words + tail for reading, words in quantity.items()}

    def _measure(self, match: Match) -> Readings:
        per = f"每{self.unit_words(match['per'])}" if match["per"] else ""
        return {reading: per + words for reading, words in self._amount(match).items()}

    def _percent(self, match: Match) -> Readings:
        [(reading, words)] = self._quantity(match["number"]).items()
        share = self.units[match["unit"]]
        if match["low"]:
            [low] = self._quantity(match["low"]).values()
            return {"range": f"{share}{low}到{share}{words}"}
        return {reading: share + ("百" if words == "一百" and share[0] == "百" else words)}

    def _phone(self, match: Match) -> Readings:
        return {"phone": "加" * (match[0][0] == "+") + self.digits(match[0]).replace("一", "幺")}

    def _day(self, year: str | None, month: str, day: str | None, name: str = "日") -> str:
        return self.join(
            year and f"{self.digits(year)}年",
            f"{self.count(month)}月",
            day and self.count(day) + name,
        )

    def _date(self, match: Match) -> Readings:
        year, month, day = match.group("year", "month", "day")
        if not is_day(day, month) and match.start("year") > match.start():
            day, month = month, day
        name = "号" if match[0][-1] == "号" else "日"
        return {"date": self._day(year, month, day, name)} if is_day(day, month) else {}

    def _month(self, match: Match) -> Readings:
        year, month, day = match.group("year", "month", "day")
        if day:
            return {"date": self._day(None, month, day)} if is_day(day, month) else {}
        if not (is_year(year) and is_month(month)):
            return {}
        readings = {"month": self._day(year, month, None)}
        if match["gap"] == ".":
            number = self._quantity(match[0])
            return readings | number if year >= "1900" else number | readings
        return readings

    def _clock(self, match: Match) -> Readings:
        hour, minute, second, noon = match.group("hour", "minute", "second", "noon")
        numbers = [n for n in (hour, minute, second) if n]
        # After a score, 分 is "points" and is said.
        score = {"score": "比".join(map(self.count, numbers)) + (match["name"] or "")}
        if not is_time(*numbers):
            return {} if noon else score
        words = self.join(
            noon and ("上午" if noon[0] in "aA" else "下午"),
            "两点" if int(hour) == 2 else f"{self.count(hour)}点",
            f"{self.label(minute) if int(minute) else '零'}分" * bool(int(minute + (second or ""))),
            second and f"{self.label(second)}秒" * bool(int(second)),
        )
        return {"time": words} if second or noon or is_padded(hour) else {"time": words} | score

    def _era(self, match: Match) -> Readings:
        era = "公元前" if match["era"][0] in "bB" else "公元"
        said = match.string.startswith("年", match.end())
        return {"digits": era + self.digits(match["year"]) + "年" * (not said)}

    def _slash(self, match: Match) -> Readings:
        a, b = match.group("a", "b")
        if is_year(a) and str(int(a) + 1).endswith(b):
            return {"range": f"{self.digits(a)}到{self.digits(b)}"}
        if _AFTER_LETTER.match(match.string, match.start()):
            return {"digits": f"{self.digits(a)} {self.digits(b)}"}
        readings = {"fraction": f"{self.count(b)}分之{self.count(a)}"}
        if is_day(b, a):
            date = {"date": self._day(None, a, b)}
            readings = date if int(b) == 1 or is_padded(a) or is_padded(b) else readings | date
        return readings | {
            "or": f"{self.count(a)}或{self.count(b)}",
            "score": f"{self.count(a)}比{self.count(b)}",
        }

    def _roman(self, match: Match) -> Readings:
        written = match[0]
        if not regex.fullmatch("[IVX]+", written):
            return {}
        number, letters = {"cardinal": self.cardinal(roman(written))}, {"letters": written}
        return number | letters if len(written) > 1 and "I" in written else letters | number

    def _hyphen(self, match: Match) -> Readings:
        text, start = match.string, match.start()
        before = text[max(start - 2, 0) : start].rstrip()[-1:]
        leads = _NUMBER_NEXT.match(text, match.end())
        silent, to = {"silent": " " if before.isdigit() and leads else ""}, {"range": "到"}
        if _BETWEEN_NAMES.match(text, start):
            return to
        if _INSIDE_NAME.match(text, start):
            return silent
        if before.isdigit():
            return to | {"score": "比", "minus": "减"} | silent
        if not leads:
            return silent | to
        if _AFTER_NUMBER.match(text, start):
            return to
        if match[0] == "~":
            return {"symbol": "约"}
        if _AFTER_NAME.match(text, start):
            return silent
        if match[0] == "—" or (before and before in ")）"):
            return to | silent
        return {"negative": "负"} | to  # never silent, which would drop a sign

    def _stroke(self, match: Match) -> Readings:
        if match["unit"]:
            return {"per": f"每{self.unit_words(match['unit'])}"}
        return {"per": "每", "or": "或", "silent": " "}

    def _power(self, match: Match) -> Readings:
        return {"cardinal": f"的{self.recite(match['power'])}次方"}

    def _superscript(self, match: Match) -> Readings:
        return {"power": f"{super()._superscript(match)['power']}次方"}
