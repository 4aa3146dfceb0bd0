"""Make up Vietnamese addresses, whose house numbers look like dates and fractions."""

import random
from collections.abc import Iterator
from pathlib import Path

from bytenorm.errors import BytenormError
from bytenorm.io.lines import file_lines
from bytenorm.io.tables import Table

_ADDRESSES = 700
_OPENINGS = (
    *(
        "",
        "",
        "",
        "giao tới",
        "giao đến",
        "giao về",
        "ship qua",
        "ship đến",
        "gửi về",
        "nhà mình ở",
    ),
    *("nhà em", "quán nằm ở", "shop ở", "ghé", "đón khách tại", "lấy hàng tại", "chuyển về", "số"),
    *(
        "Địa chỉ:",
        "ĐC:",
        "Chi nhánh 2:",
        "hẻm",
        "ngõ",
        "cho thuê phòng",
        "bán nhà",
        "ngụ",
        "trú tại",
    ),
)
_ENDINGS = ("", "", "", " nhé", " nha", " giúp mình", " ạ", ".", " (gần chợ)", " trước 5h")
# The same words come before a date, so that what follows the number has to decide.
_DATED = (
    *("giao tới {}", "giao đến {}", "ship đến {}", "gửi về {}", "chuyển về {}", "ghé {}"),
    *("lấy hàng {}", "shop nghỉ tới {}", "em ở đến {}", "phòng trống từ {}"),
)
_AFTER_DATE = (" mới có", " được không", " nhé", " nha shop", " là kịp", " thì trễ quá", " ạ", "")
_DATED_SHARE = 0.25
_SHORT_FORMS = {"Phường": "P.", "Quận": "Q.", "Huyện": "H.", "Thành phố": "TP."}
_RANKS = ("Phường", "Xã", "Thị trấn", "Quận", "Huyện", "Thị xã", "Thành phố", "Tỉnh")


def address_lines(places: Path, seed: int = 0) -> Iterator[str]:
    """Marked lines, from a table with the columns `ward`, `district` and `province`."""
    table = Table(file_lines(places, "utf-8"), str(places), ("ward", "district", "province"), "\t")
    wards = [list(cells) for _, cells in table.records()]
    # Streets and wards are named after the same people and places.
    streets = [name for ward, *_ in wards if not (name := _bare(ward)).isdigit()]
    if not streets:
        raise BytenormError(f"{places} names no ward; give ward, district and province in each row")
    draw = random.Random(seed)
    for _ in range(_ADDRESSES):
        number = f"{draw.randint(1, draw.choice((9, 31, 31, 400)))}/"
        number += str(draw.randint(1, draw.choice((12, 12, 60))))
        street = draw.choice(("", "", "", "đường ")) + draw.choice(streets)
        areas = [_typed(area, draw) for area in draw.choice(wards)[: draw.randint(0, 3)]]
        address = draw.choice((", ", ", ", " ", " - ")).join([street, *areas])
        yield f"{draw.choice(_OPENINGS)} [{number}|ratio] {address}{draw.choice(_ENDINGS)}".strip()
        if draw.random() < _DATED_SHARE:
            date = f"[{draw.randint(1, 28)}/{draw.randint(1, 12)}|date]"
            yield draw.choice(_DATED).format(date) + draw.choice(_AFTER_DATE)


def _bare(area: str) -> str:
    """Phường Phúc Xá is Phúc Xá."""
    return next((area.removeprefix(rank).strip() for rank in _RANKS if area.startswith(rank)), area)


def _typed(area: str, draw: random.Random) -> str:
    """In full, without its rank, or with the rank cut short."""
    rank = area.removesuffix(_bare(area)).strip()
    return draw.choice((area, _bare(area), f"{_SHORT_FORMS.get(rank, rank.lower())} {_bare(area)}"))
