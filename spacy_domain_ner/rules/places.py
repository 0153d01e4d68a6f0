"""China's provinces, cities and counties, and which of them an address names."""

import re
import zipfile
from importlib.util import find_spec
from pathlib import Path

from ..errors import require_extra
from ..textfiles import decode_text, read_lines

Division = tuple[str, ...]  # province, city, county, as far as it goes; "" where there is no city
Row = list[str]  # a division's path joined by "/", its full names, "", and its short names

CREDIT = "Place names from JioNLP (https://github.com/dongrixinyu/JioNLP), by dongrixinyu, Apache License 2.0."
_LEVELS = ("province", "city", "county")
_LONGEST_NAME = 16
_NOT_NAMES = frozenset(
    ("城区", "郊区", "矿区", "新区", "市区", "东区", "西区", "南区", "北区", "中区")
)  # unless in a city
_AMBIGUOUS = frozenset(("朝阳",))  # as often a district as the city
_NAMED_AFTER = re.compile(
    "[东南西北中一二三四五]?(?:路|街|大[道街桥厦]|巷)|[公花]园|广场|市场|小区|饭店|酒店|[镇乡村河江湖山]"
)  # 南京路 is not in 南京
_STRETCH = re.compile("段|境内|辖区")


def build_table() -> list[Row]:
    """Read the table from jionlp's files. Importing that package takes seconds, and prints."""
    require_extra("train", "jionlp")
    folder = Path(find_spec("jionlp").origin).parent / "dictionary"  # type: ignore[union-attr, arg-type]
    with zipfile.ZipFile(folder / "china_location.zip") as archive:
        content = decode_text(archive.read("china_location.txt"), "jionlp's place names")
    full: dict[str, list[str]] = {}
    short: dict[str, list[str]] = {}
    path: list[str] = []
    for indent, name, aliases in re.findall(r"^(\t{0,2})(\S+)(?:\t\d*\t(\S+))?", content, re.MULTILINE):
        path[len(indent) :] = ["" if "直辖" in name else name]
        if path[-1]:
            full["/".join(path)] = [name]
            short["/".join(path)] = [alias for alias in aliases.split("/") if len(alias) > 1 and alias != name]
    for line in read_lines(folder / "china_location_change.txt"):  # former names stand for today's division
        old, _, new = (part.split("\t") for part in line.partition("=>"))
        if (key := "/".join(filter(None, new))) in full and len(old) > 5:
            former = old[2 * key.count("/") + 2]
            full[key] += [former] if former and former not in full[key] else []
    return [[key, *full[key], "", *short[key]] for key in full]


class Places:
    def __init__(self, table: list[Row]) -> None:
        self.full: dict[str, list[Division]] = {}
        self.short: dict[str, list[Division]] = {}
        for path, *names in table:
            division, index = tuple(path.split("/")), self.full
            for name in names:
                if name:
                    index.setdefault(name, []).append(division)
                else:
                    index = self.short
        self._openings = {name[:2] for name in (*self.full, *self.short)}

    def names(self) -> list[str]:
        return [name for name in self.full | self.short if name not in _NOT_NAMES]

    def is_major(self, short_name: str) -> bool:
        """Whether it is short for a province or a city."""
        return any(len(division) < 3 for division in self.short[short_name])

    def follow(self, text: str, start: int) -> tuple[int, list[Division]]:
        """Read divisions from `start`, each inside the last. Returns the end, and what the last may be."""
        found: list[Division] = []
        while step := self._next_division(text, start, found):
            start, found = step
        return start, found

    def _next_division(self, text: str, start: int, outer: list[Division]) -> tuple[int, list[Division]] | None:
        if text[start : start + 2] not in self._openings:
            return None
        for end in range(min(start + _LONGEST_NAME, len(text)), start + 1, -1):
            name = text[start:end]
            if name not in self.full and name not in self.short:
                continue
            divisions = [d for d in self.full.get(name, ()) if _is_inside(d, outer)]
            if not divisions and not _NAMED_AFTER.match(text, end):
                divisions = [d for d in self.short.get(name, ()) if _is_inside(d, outer)]
                if divisions and name not in _AMBIGUOUS and not self._next_division(text, end, divisions):
                    highest = min(map(len, divisions))  # 西安 alone is the city, not 西安区
                    divisions = [d for d in divisions if len(d) == highest]
            if divisions and (outer or name not in _NOT_NAMES):
                return end, divisions
        return None

    def value(self, address: str) -> dict[str, str | None] | None:
        """The levels on which every reading of the address agrees, or None if there are none."""
        address = address.replace(" ", "").removeprefix("中国")
        end, found = self.follow(address, 0)
        if found and len(found[0]) == 3 and address[:end] in self.short and address[end:]:
            found = []  # a county's short name starts too many other names: 长安 in 长安汽车城
        for start in range(1, 0 if found else len(address)):  # a road, then where on it: 京沪高速临沂段
            if address.endswith(("高速", "公路", "国道", "省道", "线"), 0, start):
                end, on_road = self.follow(address, start)
                if on_road and (_STRETCH.match(address, end) or address[end - 1] in "省市县区"):
                    found = on_road
                    break
        value: dict[str, str | None] = dict.fromkeys(_LEVELS)
        for level, names in zip(_LEVELS, zip(*found, strict=False), strict=False):
            if len(set(names)) > 1:
                break
            value[level] = names[0] or None
        if value["province"] and value["province"].endswith("市"):
            value["city"] = value["province"]
        return value if value["province"] else None


def _is_inside(division: Division, outer: list[Division]) -> bool:
    return not outer or any(len(division) > len(path) and division[: len(path)] == path for path in outer)
