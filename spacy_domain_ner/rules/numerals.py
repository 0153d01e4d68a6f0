"""Numbers in Arabic or Chinese numerals, or both: 165.1万, 三百五, 二〇一九, 1亿2000万."""

import re
from decimal import Decimal

_DIGITS = str.maketrans("零〇○一二两三四五六七八九点", "0001223456789.", ", 余多")
_UNITS = {"十": 10, "廿": 20, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_PIECE = re.compile(r"\d+(?:\.\d+)?|[十廿百千万亿]")
_SHORTENED = re.compile(r"[百千万][一二三四五六七八九]$")  # 三百五 is 350

NUMERALS = "0123456789零〇○一二两三四五六七八九十廿"


def parse_number(text: str) -> int | float | None:
    """The number that all of `text` spells, or None."""
    digits = text.translate(_DIGITS)
    if digits.isdecimal():
        return int(digits) if len(digits) < 20 else None
    pieces = _PIECE.findall(digits)
    if not pieces or "".join(pieces) != digits:
        return None
    if _SHORTENED.search(text):
        pieces[-1] = str(int(pieces[-1]) * _UNITS[text[-2]] // 10)
    terms: list[Decimal] = []
    for previous, piece in zip(["十", *pieces], pieces, strict=False):
        unit = _UNITS.get(piece)
        if unit is None:
            terms.append(Decimal(piece))
        elif unit < 10**4:
            terms.append(unit * (Decimal(1) if previous in _UNITS else terms.pop()))
        else:  # 万 and 亿 multiply everything smaller before them
            group = [] if previous in _UNITS else [terms.pop()]
            while terms and terms[-1] < unit:
                group.append(terms.pop())
            terms.append(unit * sum(group, Decimal(0 if group else 1)))
    total = sum(terms)
    return int(total) if total == int(total) else float(total)
