"""Hot rolling: join a defect to its object, position and shape, and a parameter or index to its object.

Chinese puts the owner before what it owns, so each rule looks back from an entity and judges the words between.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..documents import Mention, Result

Link = tuple[Mention, str, Mention]

DEFECT_EDGES = {"OBJ": "DEFECT_OF", "POS": "LOCATED_AT", "SHA": "HAS_SHAPE"}
QUANTITY_EDGES = {"PAR": "PARAMETER_OF", "IND": "INDEX_OF"}

_AND = re.compile(r"\s*(?:[、/]|以及|和|与|及|或者?)\s*")
# Words that end a clause, or that make the entity before them a cause, a tool, a comparison or a time.
_BREAK = (
    r"[，,；;：:、（(]|导致|造成|引[起发]|产生的|影响"
    r"|[使对受与和及或比把将给用由从是后前时间下]|[防避消解抑控减降改提测算]"
)
_DENIAL = r"[无未]|没有|不(?:会|再|易|得|允许|存在|出现|产生)"
# Between a thing and its defect: a few words in one clause, or verbs of having with any words of degree.
_HAS = re.compile(
    rf"(?:(?!{_BREAK}|{_DENIAL}).){{0,8}}"
    r"|(?:[的上中时后均都也就会易]|容易|经常|发生|出现|产生|存在|形成|留下|严重|轻微|明显|局部|大量|周期性)+"
)
# Between a thing and its quantity.
_OWNS = re.compile(
    rf"\s*(?:(?:(?!{_BREAK}|[出到得]).){{0,5}}的|及其|[上内])?(?:实际|实测|目标|最[大小终]|平均|初始|设[定计]|总)?的?\s*"
)
_NEXT_CLAUSE = re.compile(r"[^，,；;]{0,14}[，,]其?")
# Between a defect and a shape or position that follows it.
_LOOKS = re.compile(
    r"[^，,；;：:]{0,6}?[，,]?(?:多|一般|通常)?(?:呈现?|表现为|形貌为|外观为|形状为|分为)|(?:多|一般|通常)[为是]"
)
_LIES = re.compile(
    r"(?:缺陷)?[，,]?(?:位置|主要|多|大多|一般|通常|均|都|常|只|全部)*"
    r"(?:(?:集中|分布|出现|发生|产生|固定)?在|(?:集中|分布|出现|发生|产生|位|见)于|贯穿)距?"
)
_HAVING = re.compile(r"(?:缺陷)?(?:严重|较重)?的")  # 剥落的工作辊


def rolling_links(result: Result) -> Iterator[Link]:
    for sentence in result.sentences():
        groups = _lists(sentence, result.passage.text)
        gaps = [result.passage.text[a[-1].end : b[0].start] for a, b in pairwise(groups)]
        for index, group in enumerate(groups):
            if group[0].label == "DEF":
                others = _of_defect(groups, gaps, index)
                yield from ((defect, DEFECT_EDGES[other.label], other) for defect in group for other in others)
            elif group[0].label in QUANTITY_EDGES:
                for owner in _of_quantity(groups, gaps, index):
                    yield from ((m, QUANTITY_EDGES[m.label], owner) for m in group if m.label in QUANTITY_EDGES)


def _lists(sentence: list[Mention], text: str) -> list[list[Mention]]:
    """Group like entities that are listed together, as in 裂纹、剥落和磨损. They share their edges."""
    groups: list[list[Mention]] = []
    for mention in sentence:
        last = groups[-1][-1] if groups else None
        alike = last and (last.label == mention.label or {last.label, mention.label} <= {"PAR", "IND", "EVA"})
        if last and alike and len(groups[-1]) < 12 and _AND.fullmatch(text, last.end, mention.start):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    return groups


def _of_defect(groups: list[list[Mention]], gaps: list[str], index: int) -> list[Mention]:
    found: dict[str, list[Mention]] = {}
    # Back through 带钢 边部 出现 线状 裂纹, as far as the object.
    for before in range(index - 1, -1, -1):
        label, gap = groups[before][0].label, gaps[before]
        if label == "DEF":
            # 头部舌头和尾部鱼尾: the second defect shares only what it lacks, and never a shape.
            if not (_AND.fullmatch(gap) or not gap):
                break
            found.setdefault("SHA", [])
            continue
        if label not in DEFECT_EDGES or not _HAS.fullmatch(gap):
            break
        if label == "POS" and "POS" in found and groups[before + 1][0].label == "POS":
            found["POS"] = groups[before] + found["POS"]
        found.setdefault(label, groups[before])
        if label == "OBJ":
            break
    # Forward through 裂纹 呈 网状, 裂纹 位于 带钢 边部 and 剥落 的 工作辊.
    for after in range(index + 1, min(index + 4, len(groups))):
        label, gap = groups[after][0].label, gaps[after - 1]
        if after > index + 1 and groups[after - 1][0].label != "SHA":
            fits = (label == "POS" and gap in ("", "的")) or (label == "SHA" and bool(_LOOKS.fullmatch(gap)))
        elif label == "SHA":
            fits = bool(_LOOKS.fullmatch(gap))
        else:
            fits = label in ("OBJ", "POS") and bool(_LIES.fullmatch(gap) or (label == "OBJ" and _HAVING.fullmatch(gap)))
        if not fits:
            break
        found[label] = found.get(label) or groups[after]
    return [mention for mentions in found.values() for mention in mentions]


def _of_quantity(groups: list[list[Mention]], gaps: list[str], index: int) -> list[Mention]:
    # 测宽仪每周校验，测量精度须优于1mm: an index judges the sentence's subject.
    if index == 1 and (groups[0][0].label, groups[1][0].label) == ("OBJ", "IND") and _NEXT_CLAUSE.fullmatch(gaps[0]):
        return groups[0]
    for before in range(index - 1, -1, -1):
        label = groups[before][0].label
        if label not in ("OBJ", "POS") or not _OWNS.fullmatch(gaps[before]):
            break
        if label == "OBJ":
            return groups[before]
    return []
