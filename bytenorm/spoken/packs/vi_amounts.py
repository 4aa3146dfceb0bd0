"""Vietnamese amounts whose letters mean something else beside this number or these words."""

import regex

from bytenorm.spoken.cues import Readings
from bytenorm.spoken.pack import Match, Pack

_AFTER_NETWORK = regex.compile(
    r"(?i)(?<=\b(?:sim|sóng|mạng|wifi|gói(?: cước)?|data|bật|tắt|kết nối|đăng k[ýí]|[2-5]g[,/]) ?)"
)
_AFTER_PAY = regex.compile(
    r"(?i)(?<=\b(?:lương|offer|deal|gross|net|thu nhập|budget|ngân sách)"
    r"(?: (?:tầm|khoảng|là|có|được|từ|chỉ))?:? (?:[\d.,]+m? ?[-–] ?)?)"
)
# 7t is millions in a shop, and billions for a house or a company.
_AFTER_SMALL_SUM = regex.compile(
    r"(?i)(?<=\b(?:giá|mua|bán|hết|mất|tầm|khoảng|lương|thanh lý)\b[^.!?\n]{0,20})"
    r"(?<!\b(?:nhà|căn|đất|chung cư|biệt thự|dự án|vốn|lãi|lỗ|doanh thu)\b[^.!?\n]{0,60})"
)
_EXAM_WORD = regex.compile(
    r"(?i)\b(?:điểm|thi|môn|toán|văn|hóa|hoá|khối|đề|bài|chấm|đậu|đỗ|trượt|rớt|được|đc|đạt)\b"
)
_EXAM_REACH = 40
_SLOWEST_MODEM = 1200
"""Below this, bps are basis points."""
_MOST_MARKS = 30
"""The highest total of an exam. Nothing costs so few đồng, so 8đ is eight marks."""
_THOUSANDS = regex.compile(r"\d{4,6}|[1-9]\d?[.,]\d\d0")
_MARKS = regex.compile(r"[1-9]\d?(?:[.,]\d\d?)?")


def is_small_sum(match: Match) -> bool:
    return bool(_AFTER_SMALL_SUM.match(match.string, match.start()))


def settled_amount(pack: Pack, match: Match) -> Readings:
    """The one reading of such an amount, or none for any other."""
    text, start = match.string, match.start()
    number, scale, unit = match.group("number", "scale", "unit")
    if scale in ("k", "K") and _THOUSANDS.fullmatch(number):
        # 1.500k is a million and a half, and nobody says "nghìn nghìn".
        value = int(regex.sub("[.,]", "", number)) * 1000
        return {"money": pack.join(pack.cardinal(value), pack.unit_words(unit))}
    is_only_m = (scale, unit) in ((None, "m"), ("M", None))
    if is_only_m and _AFTER_PAY.match(text, start):
        return {"money": f"{pack.recite(number)} triệu"}
    if scale:
        return {}
    if unit == "g" and number in ("3", "4", "5") and _AFTER_NETWORK.match(text, start):
        return pack.code(match)
    if unit == "đ" and _is_exam_marks(match):
        return {"measure": f"{pack.recite(number)} điểm"}
    if unit == "bps" and number.isdigit() and int(number) >= _SLOWEST_MODEM:
        return {"measure": f"{pack.count(number)} bít trên giây"}
    return {}


def _is_exam_marks(match: Match) -> bool:
    number = match["number"]
    if not _MARKS.fullmatch(number) or not 1 < float(number.replace(",", ".")) <= _MOST_MARKS:
        return False
    near = match.string[max(match.start() - _EXAM_REACH, 0) : match.end() + _EXAM_REACH]
    return bool(_EXAM_WORD.search(near))
