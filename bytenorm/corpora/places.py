"""Addresses, as people write them, made from a table of wards."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from bytenorm.corpora.named import locate
from bytenorm.io.lines import file_lines
from bytenorm.io.tables import Table
from bytenorm.text.repair import nfc

_RANKS = ("Thành phố ", "Thị trấn ", "Thị xã ", "Phường ", "Huyện ", "Quận ", "Tỉnh ", "Xã ")
_OPENINGS = ("địa chỉ", "giao đến", "giao về", "nhà ở", "gửi về", "quê ở", "ở", "tại")
_LANES = ("đường", "phố", "thôn", "ấp", "khu phố", "ngõ", "xóm", "", "", "")


class Ward(NamedTuple):
    ward: str
    district: str
    province: str


def read_wards(source: str | Path) -> list[Ward]:
    path = locate(source)
    rows = Table(file_lines(path), str(path), Ward._fields).records()
    return [Ward(*map(nfc, cells)) for _, cells in rows]


def addresses(wards: Sequence[Ward], each: int, seed: int = 0) -> Iterator[str]:
    """So many for each ward. Streets and hamlets borrow other wards' names, as real ones do."""
    random = Random(seed)
    names = [name for ward in wards if not (name := _split(ward.ward)[1]).isdigit()]
    for _ in range(each):
        for ward in wards:
            ranked = random.choice([str, str.lower, str.lower, None])
            parts = []
            for place in ward[: random.choice([2, 3, 3, 3])]:
                rank, name = _split(place)
                parts.append((ranked or str)(rank) + name if ranked or name.isdigit() else name)
            if names and random.random() < 0.4:
                street = f"{random.choice(_LANES)} {random.choice(names)}".strip()
                parts.insert(0, f"{random.choice(['số ', ''])}{random.randint(1, 300)} {street}")
            opening = random.choice(_OPENINGS) + " " if random.random() < 0.25 else ""
            yield opening + random.choice([", ", ", ", ", ", " - ", " "]).join(parts)


def _split(place: str) -> tuple[str, str]:
    """
    >>> _split("Quận Ba Đình")
    ('Quận ', 'Ba Đình')
    """
    rank = next((rank for rank in _RANKS if place.lower().startswith(rank.lower())), "")
    return rank, place[len(rank) :]
