"""Uzbek, in the Latin alphabet."""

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
    values,
)
from bytenorm.spoken.pack import Form, Match, Pack, any_of

_ONES = ["", *"bir ikki uch toʻrt besh olti yetti sakkiz toʻqqiz".split()]
_TENS = ["", *"oʻn yigirma oʻttiz qirq ellik oltmish yetmish sakson toʻqson".split()]
_POWERS = "kvintillion kvadrillion trillion milliard million ming".split()
_MONTHS = "yanvar fevral mart aprel may iyun iyul avgust sentabr oktabr noyabr dekabr".split()
_SCALES = {"mln": "million", "mlrd": "milliard", "trln": "trillion"}

_DASH_NEXT = regex.compile(r"[-–—]\d")
_CASE = r"(?:ning|ni|gacha|ga|dagi|dan|da|dir)"
_SUFFIX = rf"(?:(?:ta(?:cha|lab|lik|si)?|lar|lik|lab|ala(?:si)?){_CASE}?|{_CASE})"
_ORDINAL_SUFFIX = r"(?:i?nchi|chi)(?P<suffix>\p{Ll}{0,12})"


def _cardinal(number: int) -> list[str]:
    for at, name in enumerate(_POWERS):
        count, rest = divmod(number, 1000 ** (len(_POWERS) - at))
        if count:
            return [*_cardinal(count), name, *_cardinal(rest)]
    hundreds = [_ONES[number // 100], "yuz"] if number >= 100 else []
    return [word for word in (*hundreds, _TENS[number // 10 % 10], _ONES[number % 10]) if word]


def ordinal(words: str) -> str:
    return words + ("nchi" if words[-1] in "ai" else "inchi")


def suffixed(words: str, suffix: str | None) -> str:
    """
    >>> [suffixed("bir", "ta"), suffixed("qirq", "ga"), suffixed("ellik", "gacha")]
    ['bitta', 'qirqqa', 'ellikkacha']
    """
    if not suffix:
        return words
    if suffix.startswith("ta") and words.endswith("bir"):
        return f"{words[:-1]}t{suffix}"
    if suffix.startswith("ga") and words[-1] in "kq":
        return words + words[-1] + suffix[1:]
    return words + suffix


class Uzbek(Pack):
    language = "uz"
    reading_names = (
        *("cardinal", "ordinal", "decimal", "digits", "range", "ordinals", "score", "time"),
        *("date", "fraction", "season", "measure", "letters"),
    )

    def cardinal(self, number: int) -> str:
        words = _cardinal(number) or ["nol"]
        return " ".join(words[1:] if number in (100, 1000) else words)

    def forms(self) -> list[Form]:
        written = number_pattern("., _", ".,")
        number = rf"(?P<number>{written})"
        suffix = rf"(?:[ '’-]?(?P<suffix>{_SUFFIX}){END})?"
        named = r"ming|million|milliard|trillion"
        scale = rf"(?: ?(?P<scale>{any_of(_SCALES)}|{named})(?:\.(?= \p{{Ll}}))?)"
        # A suffix is written straight after a unit: 5 kgdan.
        unit = self.unit.replace(END, rf"(?={_SUFFIX}?{END})")
        hyphen = r"(?P<hyphen>-(?=\p{L})|- (?=\p{Ll}))?"
        return [
            *self.first_forms(),
            Form(
                "phone",
                "0$",
                r"(?:\(?\+\d{1,3}\)?[ -]?\(?\d\d\)?|\(\d\d\)|\d\d)[ -]?\d{3}(?P<gap>[ -]?)"
                rf"\d\d(?P=gap)\d\d{WHOLE}{suffix}",
                self._phone,
            ),
            Form(
                "date",
                "#",
                rf"{FIRST}(?:(?P<day>\d\d?)(?P<gap>[/.-])(?P<month>\d\d?)(?P=gap)(?P<year>\d{{4}})"
                r"|(?P<year>\d{4})(?P<gap>[/.-])(?P<month>\d\d)(?P=gap)(?P<day>\d\d))(?![.,/]?\d)"
                rf"(?:[ -]?(?:y\.|yil(?P<suffix>\p{{Ll}}{{0,9}}))|{suffix})",
                self._date,
            ),
            Form(
                "clock",
                "#",
                rf"{FIRST}(?P<a>\d{{1,3}}):(?P<b>\d{{1,3}})(?::(?P<c>\d\d))?(?![.,:]?\d){suffix}",
                self._clock,
            ),
            Form(
                "slash",
                "#",
                rf"{FIRST}(?P<a>\d{{1,9}})/(?P<b>\d{{1,9}})(?![.,/]?\d)(?:{suffix}){hyphen}",
                self._slash,
            ),
            Form(
                "version",
                "#",
                rf"{FIRST}(?![1-9]\d{{0,2}}(?:\.\d{{3}}){{2}})\d{{1,30}}+(?:\.\d{{1,30}}+){{2,15}}",
                self.version,
            ),
            Form("chain", "#", r"\d{1,30}+(?:-\d{1,30}+){2,15}", self.code),
            Form(
                "dash",
                "0",
                rf"{FIRST}(?P<a>\d{{1,9}}) ?[-–—] ?(?P<b>\d{{1,9}}){WHOLE}(?! \d{{3}}\b)"
                rf"(?! ?{unit}|{scale}){suffix}{hyphen}",
                self._dash,
            ),
            Form("ordinal", "0", rf"{number}-?{_ORDINAL_SUFFIX}{END}", self._ordinal),
            Form(
                "price",
                "a$",
                rf"(?P<unit>{self.currency}) ?{number}{scale}?{suffix}",
                self._amount,
            ),
            Form(
                "measure",
                "0",
                rf"{number}(?:{scale}? ?(?P<unit>{unit}|(?<= )[\p{{Ll}}ʻ‘’']{{3,9}}(?=/\p{{Ll}}))"
                rf"(?:/(?P<per>{unit}|\p{{Ll}}{{3,9}}{END}))?{suffix}"
                rf"|(?= ?{any_of(_SCALES)}){scale}(?P<unit>)(?P<per>){suffix}{END})",
                self._measure,
            ),
            Form(
                "code",
                "0a",
                rf"(?:[A-Za-z]{{1,12}}+\d{{1,30}}+|\d{{1,30}}+(?=[A-Z]))(?:[A-Z]{{1,4}}+\d{{0,30}}+){{0,9}}"
                rf"(?![.,]\d){END}",
                self.code,
            ),
            Form("number", "0", rf"{number}{suffix}{hyphen}", self._number),
            Form(
                "roman",
                "a",
                rf"{ROMAN}(?<=[IVX])(?:{END}|(?={_SUFFIX}{END})){suffix}{hyphen}",
                self._roman,
            ),
            Form(
                "acronym",
                "a",
                rf"(?P<letters>[A-Z]{{2,8}}+)(?P<suffix>{_SUFFIX})?{END}",
                self._acronym,
            ),
            Form(
                "sign",
                "$",
                rf"(?<![\p{{L}}\d)%°]|[\d%°] )[-–](?={self.currency}?\d)"
                rf"|(?<=\d ?)-(?= ?[\d.,]{{1,30}} ?=)",
                lambda _: {"negative": "minus"},
            ),
            Form("sign", "$", r"~(?= ?\d)", lambda _: {"symbol": "taxminan"}),
            Form("times", "a$", r"(?<=\d ?)[x*](?= ?\d)", lambda _: {"symbol": "karra"}),
            Form("power", "$", r"(?<=[\p{L}\d)])\^(?=-?\d)", lambda _: {"symbol": self.marks["^"]}),
            *self.last_forms(),
        ]

    def _abbreviation_pattern(self) -> str:
        return (
            rf"(?P<short>{any_of(self.abbreviations)})(?:(?<=\P{{L}})|(?P<suffix>{_SUFFIX})?{END})"
        )

    def _abbreviation(self, match: Match) -> Readings:
        return {"word": suffixed(self.abbreviations[match["short"]], match["suffix"])}

    def _counted(self, digits: str) -> str:
        """Zeros one by one and then a number, as after a decimal mark: 05 is nol besh."""
        rest = digits.lstrip("0")
        if len(rest) > 3:
            return self.digits(digits)
        return self.join(self.digits(digits[: len(digits) - len(rest)]), rest and self.count(rest))

    def _quantities(self, written: str) -> Readings:
        # Comma or point, three digits after it are thousands unless something says otherwise.
        return {
            reading: self.join(self.count(whole), places and f"butun {self._counted(places)}")
            for reading, (whole, places) in values(written, "").items()
        }

    def _ended(self, match: Match, readings: Readings) -> Readings:
        return {name: suffixed(words, match["suffix"]) for name, words in readings.items()}

    def _number(self, match: Match) -> Readings:
        written, suffix = match["number"], match["suffix"]
        readings = self._quantities(written)
        counted = (suffix or "").startswith("ta")
        if "cardinal" in readings and not counted:
            nth = {"ordinal": ordinal(readings["cardinal"])}
            opens_range = _DASH_NEXT.match(match.string, match.end())  # 5-15 m
            if match["hyphen"] or (written.isdigit() and not opens_range):
                readings = nth | readings if match["hyphen"] else readings | nth
        if written.isdigit() and not counted and (len(written) > 2 or is_padded(written)):
            digits = {"digits": self.digits(written)}
            readings = digits | readings if is_padded(written) else readings | digits
        a, dot, b = written.partition(".")
        if dot and len(b) == 2 and b.isdigit() and a.isdigit():
            if is_time(a, b):
                readings["time"] = self._time(a, b)
            if is_day(a, b):
                readings["date"] = self._day(a, b)
        readings = self._ended(match, readings)
        if suffix == "ga" and match[0][-3] == " ":
            readings["measure"] = f"{next(iter(self._quantities(written).values()))} gektar"
        return readings

    def _ordinal(self, match: Match) -> Readings:
        words = next(iter(self._quantities(match["number"]).values()))
        return {"ordinal": ordinal(words) + match["suffix"]}

    def _amount(self, match: Match) -> Readings:
        scale = match["scale"]
        tail = self.join(_SCALES.get(scale, scale), self.unit_words(match["unit"]))
        quantities = self._quantities(match["number"])
        if len(quantities) > 1 and (scale or match["unit"] == "%"):
            quantities = dict(reversed(quantities.items()))
        return self._ended(match, {name: f"{words} {tail}" for name, words in quantities.items()})

    def _measure(self, match: Match) -> Readings:
        """Per comes first: 60 km/soat is soatiga oltmish kilometr."""
        per = self.unit_words(match["per"])
        per = per and per + ("siga" if per[-1] in "aeiou" else "iga")
        return {name: self.join(per, words) for name, words in self._amount(match).items()}

    def _phone(self, match: Match) -> Readings:
        written = match[0][: match.start("suffix") - match.start()] if match["suffix"] else match[0]
        if written.isdigit():
            return {}
        groups = regex.findall(r"\d+", written)
        say = self._counted if max(map(len, groups)) <= 3 else self.digits
        return self._ended(
            match, {"digits": self.join("plyus" * ("+" in written), *map(say, groups))}
        )

    def _day(self, day: str, month: str) -> str:
        return f"{ordinal(self.count(day))} {_MONTHS[int(month) - 1]}"

    def _date(self, match: Match) -> Readings:
        day, month, year = match.group("day", "month", "year")
        if not is_day(day, month):
            return {}
        return self._ended(
            match, {"date": f"{ordinal(self.count(year))} yil {self._day(day, month)}"}
        )

    def _time(self, hour: str, *rest: str) -> str:
        return self.join(self.count(hour), *map(self._counted, rest if int("".join(rest)) else ()))

    def _clock(self, match: Match) -> Readings:
        numbers = [n for n in match.group("a", "b", "c") if n]
        time = {"time": self._time(*numbers)} if is_time(*numbers) else {}
        return self._ended(match, time | {"score": " ".join(map(self._counted, numbers))})

    def _slash(self, match: Match) -> Readings:
        a, b = match.group("a", "b")
        readings = {"fraction": f"{self.count(b)}dan {self.count(a)}"}
        if is_year(a) or match["hyphen"]:
            readings = {"season": f"{self.count(a)}-{ordinal(self.count(b))}"} | readings
        elif is_day(a, b):
            date = {"date": self._day(a, b)}
            readings = date | readings if is_padded(a) or is_padded(b) else readings | date
        elif is_month(a) and is_year(b):
            readings = {"date": f"{ordinal(self.count(b))} yil {_MONTHS[int(a) - 1]}"} | readings
        return self._ended(match, readings | {"score": f"{self.count(a)} {self.count(b)}"})

    def _dash(self, match: Match) -> Readings:
        a, b = map(self.count, match.group("a", "b"))
        if regex.match(" ?=", match.string, pos=match.end()):
            return {}
        span, nths = {"range": f"{a}-{b}"}, {"ordinals": f"{ordinal(a)}-{ordinal(b)}"}
        readings = nths | span if match["hyphen"] or is_year(match["a"]) else span | nths
        return self._ended(match, readings | {"score": f"{a} {b}"})

    def _roman(self, match: Match) -> Readings:
        written = regex.match("[A-Z]*", match[0])[0]  # type: ignore[index]
        if not regex.fullmatch("[IVX]+", written):
            return {}
        nth, letters = (
            {"ordinal": ordinal(self.cardinal(roman(written)))},
            {"letters": self.spell(written)},
        )
        return self._ended(
            match, nth | letters if len(written) > 1 or match["hyphen"] else letters | nth
        )

    def _acronym(self, match: Match) -> Readings:
        letters = match["letters"]
        near = match.string[max(match.start() - 8, 0) : match.end() + 8]
        shouted = near.isupper() and " " in near and regex.search("[AEIOU]", letters)
        if shouted or (words := self.word(letters)) == letters:
            return {}
        return self._ended(match, {"letters": words})
