"""Where a chemical's name starts and ends."""

import re

from .words import words_over

LABEL = "CHEM"

_GRADE = "发烟|无水|液态|液体|液化|气态|固体|压缩|工业|食用|医用|轻质|重质|[浓稀粗废]"
_FUEL_GRADE = r"-?\d{1,3} ?[#号] ?"
_FORM = "水?溶液"
_GRADE_BEFORE = re.compile(f"(?:{_GRADE})$")
_FUEL_GRADE_BEFORE = re.compile(f"(?:{_GRADE}|{_FUEL_GRADE})$")
_FORM_AFTER = re.compile(_FORM)
_TRIMMED = re.compile(rf"(?:{_GRADE}|[\d.]+%|{_FUEL_GRADE}|[纯精])*(.+?)(?:{_FORM}|蒸[气汽]|气体|液体|粉尘)?")
# Syllables of systematic names. Beside one, a match is part of a name that no list has.
_SYLLABLES = "烷烯炔醇醛酮醚酯胺酚酸腈肼酐酰砜苯萘氯氟溴碘硫磷硝氰氢氧"
_JOINS_BEFORE = (*_SYLLABLES, "基", "聚", "亚", *(syllable + "化" for syllable in "氧氯氟溴碘硫氰氢"))
_JOINS_AFTER = re.compile(
    f"(?!酸[洗雾罐槽泵]|氧化|基[本地础])[{_SYLLABLES}基盐钠钾钙镁铵锌铜钡铅酶]|化[物钠钾钙镁铵锌铜铁铝氢]"
)
_ORGANISATION = re.compile("(?:化工|工业|能源|销售|运输|制造|发展|总)?(?:有限|股份|公司|集团|协会|管理[处局站办])")
# A word that only adds one of these still names the chemical: 煤气罐, 氧气瓶, 氨中毒.
_HOLDER = re.compile(
    "(?:储|贮|钢|槽)?[罐瓶桶车槽柜管船泵灶炉库站塔阀表味池井](?:车|道|线|网)?|中毒|爆炸|泄漏|含量|浓度"
)


def whole_name(text: str, start: int, end: int) -> tuple[int, int] | None:
    """A listed name with its grade and form (浓硫酸, 甲醛溶液), or None if it is part of something else."""
    if text.endswith(_JOINS_BEFORE, 0, start) or _JOINS_AFTER.match(text, end) or _ORGANISATION.match(text, end):
        return None
    if end - start == 1 and (text.startswith("化", end) or text.endswith(tuple("化脱加除缺供吸"), 0, start)):
        return None
    form = _FORM_AFTER.match(text, end)
    grades = _FUEL_GRADE_BEFORE if text[start:end] in ("汽油", "柴油") else _GRADE_BEFORE
    grade = grades.search(text, max(start - 6, 0), start)
    if grade and words_over(text, grade.start(), start)[0][0] == grade.start():
        start = grade.start()
    return start, form.end() if form else end


def is_holder(suffix: str) -> bool:
    return bool(_HOLDER.fullmatch(suffix))


def without_grade(name: str) -> str:
    trimmed = _TRIMMED.fullmatch(name)
    return trimmed[1] if trimmed else name
