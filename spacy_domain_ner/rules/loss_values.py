"""The kind and size of a stated loss: 三人死亡 is 3 deaths."""

import re
from functools import lru_cache
from typing import Any

from .numerals import parse_number
from .text import plain

# The first kind that fits is taken, so 中毒死亡 is a death.
_HARMS = {
    "casualties": "伤亡|死伤",
    "deaths": "死|亡|遇难|罹难|丧生|牺牲|殉职|无生命体征",
    "missing": "失踪|失联|下落不明",
    "serious_injuries": "重伤|伤势[较严危]重|危重|重症|重度烧伤|严重[烧灼受]伤",
    "minor_injuries": "轻微?伤|轻[度微][烧灼受擦]伤",
    "poisonings": "中毒",
    "injuries": "伤(?!害)|失明|骨折",
    "hospitalised": "[住入]院|医院|就[医诊]|送医|留观|治疗",
    "evacuated": "疏散|转移|撤离",
}
_OTHER_KINDS = {
    "outage": "停[产气水电工运业止]|中断|封闭",
    "damage": "损|毁|坏|塌|烧|炸|碎|断|裂|过火|污染|受[灾害]|报废|死",
}
_PEOPLE = ("人", "名", "位")
_CURRENCIES = {"元": "yuan", "美元": "dollars", "欧元": "euros", "日元": "yen", "港元": "hong_kong_dollars"}
_NUMBER = r"(?:\d+(?:,\d{3})*(?:\.\d+)?|[零一二两三四五六七八九十百千万亿]|(?<=[零一二三四五六七八九十])点)"
_UNITS = (
    "平方公里|平方米|立方米|公顷|公斤|千克|公里|千米|小时|分钟|个月|[美欧日港]?元|m[23]?|kg|t"
    "|[人名位辆台间户栋幢座个只头根棵株条块套艘节层处家所部架扇口亩吨斤米升天车]"
)
_AMOUNT = re.compile(rf"(?P<vague>[数几上])?(?P<number>{_NUMBER}(?:{_NUMBER}|[余多]){{0,15}})(?P<unit>{_UNITS})?")
_AFTER_BARE_COUNT = re.compile("$|[死伤亡]|[受重轻]伤|中毒|失踪|遇难|身亡|左右|以上")  # not 八旬老人 or 30%
_TALLY = re.compile(rf"({_NUMBER}{{1,8}})人?(死亡?|失踪|失联|重伤|轻伤|受?伤)")  # 3死5伤
_NIL = re.compile("^(?:[均并也暂尚]|所幸)?(?:无|未|没有)|无一?人|无(?:伤亡|死亡)|零(?:伤亡|死亡)")
_APPROXIMATE = re.compile(
    r"(?:[约近逾]|至少|超过)[为达有]?[\d一二两三四五六七八九十百千万]|上[百千万亿]|[\d十百千万亿][余多]|左右|以上"
)
_TWO_GUESSES = re.compile(r"[一二两三四五六七八九]{2}|\d[-~至到]\d")  # 七八人, 3至5人


@lru_cache(maxsize=4096)
def loss_value(text: str) -> dict[str, Any] | None:
    """Kind, number, unit, and whether the number is approximate. The number is None where none is stated."""
    text = plain(text).replace(" ", "")
    harm = _kind(_HARMS, text)
    if len(tally := _TALLY.findall(text)) > 1:
        parts = {str(_kind(_HARMS, word)): parse_number(number) or 0 for number, word in tally}
        return _value("casualties", sum(parts.values()), "people", text) | parts
    if _NIL.search(text):
        return _value(harm or "damage", 0, "people" if harm else None, "")
    amounts = [a for a in _AMOUNT.finditer(text) if a["unit"] or _AFTER_BARE_COUNT.match(text, a.end())]
    # Of several numbers, take the one that counts people or money: 2号罐旁3人受伤.
    amount = max(amounts, key=lambda a: (a["unit"] in (*_PEOPLE, *_CURRENCIES), bool(a["unit"])), default=None)
    number, unit = None, amount["unit"] if amount else None
    if amount and amount["vague"] not in ("数", "几") and not _TWO_GUESSES.search(text):
        number = parse_number(amount["number"])
        if (
            unit in _PEOPLE and re.search("[和及与、]", text) and not re.search("其中|包括|含", text)
        ):  # 2名员工和3名顾客
            number = sum(parse_number(a["number"]) or 0 for a in amounts if a["unit"] in _PEOPLE)
    if unit in _CURRENCIES or (amount and not unit and "损失" in text and re.search("[万亿]", amount["number"])):
        return _value("economic_loss", number, _CURRENCIES[unit or "元"], text)
    if unit in _PEOPLE or (harm and unit in (None, "个")):
        return _value(harm or "affected", number, "people", text)
    kind = "evacuated" if harm == "evacuated" else _kind(_OTHER_KINDS, text)
    return _value(kind or "other", number, unit, text) if kind or unit else None


def _kind(kinds: dict[str, str], text: str) -> str | None:
    return next((kind for kind, pattern in kinds.items() if re.search(pattern, text)), None)


def _value(kind: str, number: float | None, unit: str | None, text: str) -> dict[str, Any]:
    approximate = number is None or bool(_APPROXIMATE.search(text))
    return {"kind": kind, "number": number, "unit": unit, "approximate": approximate}
