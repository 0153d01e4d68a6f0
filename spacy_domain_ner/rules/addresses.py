"""Grow a place name into the whole address, and find roads and villages that no list has."""

import re
from collections.abc import Iterator

from .places import Places
from .words import words_over

LABEL = "LOC"

# A character of a name: not one of the small words and verbs that end an address.
_SMALL_WORDS = "的在于至到往从与及或由向经距离某该一了是为有被将把等时处内附近旁其此各每对已沿驶"
_NAME = f"(?:(?![{_SMALL_WORDS}]|发生|行驶|境内|方向|位于)[一-鿿])"
_ROAD = "高速公路|高速|国道|省道|县道|公路|铁路|大道|大街|快速路"
_SETTLEMENT = "街道办事处|街道|社区|小区|新村|镇|乡|村"
_LANDMARK = (
    "(?:工业|化工|产业|物流|科技)(?:园区|园|区)|开发区|园区|新区|隧道|大桥|立交桥|收费站|服务区|水库|广场|码头|火车站"
)
_KILOMETRE = (
    r" ?(?:k ?\d+(?: ?km|㎞)?(?: ?\+ ?\d+ ?[m米]?)?"
    r"|\d+(?:\.\d+)? ?(?:km|㎞|公里|千米)(?: ?[+加]? ?\d+ ?[m米])?)(?: ?处)?"
)
_NUMBERED_ROAD = r"(?<![a-z\d])(?:[gs] ?)?\d{3} ?(?:国道|省道|县道)|[国省]道 ?[gs]?\d{3}线?|(?<![a-z\d])[gs]\d{3}线"
_ENDING = (
    f"{_ROAD}|{_SETTLEMENT}|{_LANDMARK}|市场|花园"
    "|路[段口]|[路街巷段省县苑]|(?<![城超集上夜])市|(?<![厂罐库地城市辖灾])区"
)
_PART = re.compile(
    rf"(?:境内|辖区内| |\({_NAME}{{2,4}}方向\))?(?:{_NUMBERED_ROAD}|(?:[gs]\d+)?(?P<name>{_NAME}{{1,7}}?)(?:{_ENDING}))"
    rf"|(?<=[路道速段线市县区])(?:境内|\(?往?{_NAME}{{2,4}}方向\)?)?{_KILOMETRE}"
    rf"|(?<=[路道速线]){_NAME}{{2,4}}至{_NAME}{{2,4}}段"
    r"|(?<=[路街道巷]) ?\d+ ?号(?![罐车线])院?"
    r"|(?<=[路街道])与[一-鿿\d]{2,10}?交[叉汇界]?(?:路?口|处)"
    r"|(?:经济技术|经济|高新技术)?(?:开发区|高新区|工业园区)|立交桥|段"
)
_ORGANISATION = re.compile(
    rf"(?:{_NAME}|[()某]|第一){{0,12}}?(?:有限|股份|公司|集团|厂(?![房区内])|局|政府|[支大中总]队|医院|大学|学院|委员?会|研究[院所]"
    r"|石化|气象台|鉴定中心|[中小]学|兵团|运输队|消防|公安|交警|安监|法院|检察院|派出所)|[委籍]|牌照|时间"
)
_UNLISTED = re.compile(f"(?=[高国省县公铁大快街社小新镇乡村工化产物科开园隧立收服水广码路江河湖\\dgs])"
    f"(?:(?P<numbered>{_NUMBERED_ROAD})|{_ROAD}|{_SETTLEMENT}|{_LANDMARK}|(?P<short>[路江河湖]))"
)  # fmt: skip
_NAME_BEFORE = re.compile(f"{_NAME}{{1,6}}$")
_ROAD_NUMBER = re.compile(r"[gs]\d{1,4} ?$")
_PROVINCE_INITIALS = frozenset("京津沪渝冀豫云辽黑湘皖鲁苏浙赣鄂桂甘晋蒙陕吉闽贵粤川青琼宁杭广深")
_EVERYDAY = frozenset(("白银", "来宾", "开封", "日照", "大同", "朝阳", "长治", "安康", "三明", "东方", "和平", "太平"))
_MOST_PARTS = 12
_EMPLOYER = re.compile("公司|政府|[支大中]队|局")
_PROSE = ("v", "d", "p", "c", "r")
_PROPER = ("ns", "nr", "nz", "nrt", "nrfg", "j")


def address_at(places: Places, text: str, start: int, end: int) -> tuple[int, bool] | None:
    """Where the address that starts with a listed name ends, and whether it is more than one short name."""
    name = text[start:end]
    last = max(places.follow(text, start)[0], end)
    alone = last == end and name not in places.full
    if last == end and (alone or len(name) < 4):
        words = words_over(text, start, end)
        if words[0][0] < start or (alone and (len(words) > 1 or words[0][1] > end)):
            return None
        if alone and (name in _EVERYDAY or not (places.is_major(name) or words[0][2] == "ns")):
            return None
    grown = _grow(text, last)
    if text[grown - 1] not in "村路街道号处段" and _ORGANISATION.match(text, grown):
        return None
    return grown, not alone or grown > last


def unlisted_addresses(text: str) -> Iterator[tuple[int, int]]:
    """Addresses that start with a road, a village or a river, found from the word that ends its name."""
    position = 0
    while ending := _UNLISTED.search(text, position):
        start = ending.start() if ending["numbered"] else _name_start(text, ending, position)
        position = ending.end()
        if start is not None:
            position = _grow(text, position)
            if text[position - 1] in "路道处段" or not _ORGANISATION.match(text, position):
                yield start, position


def _name_start(text: str, ending: re.Match[str], limit: int) -> int | None:
    run = _NAME_BEFORE.search(text, max(ending.start() - 6, limit), ending.start())
    if not run:
        return None
    words = words_over(text, run.start(), ending.end())
    start, end, tag = words[-1]
    if end > ending.end() and not text.startswith(("段", "口"), ending.end()):
        return None
    if run.start() <= start < ending.start() - (ending[0] == "路") and tag == "ns":
        return start
    # Otherwise the name is the proper nouns and stray characters before the ending: 荣 乌 高速.
    start = ending.start()
    for first, last, tag in reversed(words):
        if first >= ending.start():
            continue
        if first < run.start() or ending.start() - start >= 2:
            break
        if not (tag in _PROPER or (last - first == 1 and not ending["short"] and tag[0] not in "pcudrm")):
            break
        start = first
    if ending.start() - start < 2:
        return None
    if ending[0].startswith("高速") and start > run.start() and text[start - 1] in _PROVINCE_INITIALS:
        start -= 1  # 京 港澳 高速
    number = _ROAD_NUMBER.search(text, max(start - 6, limit), start)
    return number.start() if number else start


def _grow(text: str, end: int) -> int:
    for _ in range(_MOST_PARTS):
        part = _PART.match(text, end)
        if not part or (part["name"] and _is_prose(text, part)):
            break
        end = part.end()
    return end


def _is_prose(text: str, part: re.Match[str]) -> bool:
    """Whether a would-be part of an address holds a verb or an organisation, or ends inside a word such as 村民."""
    start, end = part.start("name"), part.end()
    words = words_over(text, start, end)
    if words[-1][1] > end and words[-1][2] not in _PROPER and text[end] not in "口段内处":
        return True
    tags = {tag for first, last, tag in words if first + 1 < last <= part.end("name")}
    return not tags.isdisjoint(_PROSE) or bool(_EMPLOYER.search(part["name"]))
