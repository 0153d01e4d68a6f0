"""Recognise a HAZOP worksheet in a table: what each cell states, and which rows it applies to."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import zip_longest

Stated = dict[str, dict[int, str]]  # in one row: role → column → text

ROLES = ("node", "deviation", "cause", "consequence", "safeguard", "recommendation")

# Matched against a heading's Chinese characters, or against its letters where it has none.
_HEADINGS = {
    "node": "(分析|工艺|研究)?节点(名称|描述|说明)?|(study)?nodes?",
    "deviation": "(详细|具体|工艺|有意义的?)?(偏差|偏离)(描述|说明|内容)?|deviations?",
    "cause": "(可能|偏差|偏离|产生|发生|主要)*的?原因(分析|描述)?|初始事件|(possible)?causes?",
    "consequence": "(可能|偏差|偏离|导致|造成|产生|主要|事故|不利|危害)*的?后果(分析|描述)?|consequences?",
    "safeguard": "(现有|已有|现行|目前|已采取)?的?((安全|保护|防护|控制|防范)*措施|(安全|保护)+设?施?|保护层)"
    "|(existing)?safeguards?",
    "recommendation": "(改进|整改|补充)?建议的?(增加|新增|采取)?的?(安全|保护|改进)?(措施|项|内容)?|(改进|整改)措施"
    "|recommendations?|actions?",
    "parameter": "(工艺)?(参数|要素)|parameters?",
    "guideword": "(参数)?(引导词|导则词)|guidewords?",
}
_HEADING = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _HEADINGS.items()))
_TITLE = re.compile(
    r"(?:分析)?(?:(?P<node>节点)|偏差|偏离)(?:名称|描述)?\s*(?:[\d一二三四五六七八九十.-]*\s*[:：]|\d+\s|$)\s*"
)
_SIGNATURE = re.compile(
    r"(?:记录|审核|编制|批准|校对|主持)[人员]?\s*[:：]|(?:分析|会议)?日期\s*[:：]|(?:备?注|参[加会]人员)\s*[:：]"
)
_DITTO = {"同上", "同前", "〃", '"'}
_NOTHING = re.compile(
    r"[\W_]*(无|暂无|没有|不适用|N/?A|None|无(建议|措施|保护措施|(明显|不良|安全)*(后果|影响)))?[\W_]*", re.I
)


@dataclass
class Statement:
    role: str
    text: str
    last_row: int


def find_statements(rows: list[list[str]], merged: dict[tuple[int, int], int]) -> dict[tuple[int, int], Statement]:
    """The statements by (row, column); none if the table has no HAZOP header.

    A blank node, deviation, cause or consequence continues the one above, unless the row starts a new one of
    an earlier role. That is how people fill worksheets in, and what becomes of merged cells in CSV.
    """
    statements: dict[tuple[int, int], Statement] = {}
    columns: dict[str, list[int]] = {}
    above: dict[str, list[Statement]] = {role: [] for role in ROLES}
    parameter = ""
    headers = _find_headers(rows)
    for row, cells in enumerate(rows):
        if row in headers:
            columns = headers[row]
            continue
        if not (stated := _titles(cells, columns) or _filled_cells(cells, columns)):
            continue
        parameter = "".join(stated.get("parameter", {}).values()) or parameter
        if "deviation" not in columns and "guideword" in stated:
            stated["deviation"] = {column: _deviation(parameter, word) for column, word in stated["guideword"].items()}
        begun = False
        for role in ROLES:
            texts = stated.get(role, {})
            if texts and not _DITTO.issuperset(texts.values()):
                begun = begun or [statement.text for statement in above[role]] != list(texts.values())
                above[role] = []
                for column, text in texts.items():
                    statement = Statement(role, text, min(merged.get((row, column), row), len(rows) - 1))
                    if not _NOTHING.fullmatch(text):
                        statements[row, column] = statement
                        above[role].append(statement)
            elif texts or (not begun and role in ROLES[:4]):
                for statement in above[role]:
                    statement.last_row = max(statement.last_row, row)
            else:
                above[role] = [statement for statement in above[role] if statement.last_row >= row]
    return statements if columns else {}


def titles_node(text: str) -> bool:
    """Whether a paragraph is a title such as 节点1：进料系统."""
    return "node" in _titles([text], {})


def _find_headers(rows: list[list[str]]) -> dict[int, dict[str, list[int]]]:
    """Each role's columns, by the rows that a header takes up."""
    headers = {}
    for row, cells in enumerate(rows):
        if columns := _header_columns(cells, rows[row - 1] if row else []):
            headers[row] = columns
            if columns != _header_columns(cells, []):
                headers[row - 1] = columns
    return headers


def _header_columns(cells: list[str], cells_above: list[str]) -> dict[str, list[int]]:
    """Each role's columns, if this row is a header or the lower of a header's two rows."""
    roles = list(map(_role_of_heading, cells))
    if not any(roles):
        return {}
    columns: dict[str, list[int]] = {}
    for column, (text, role, text_above) in enumerate(zip_longest(cells, roles, cells_above)):
        if role := role if text else _role_of_heading(text_above or ""):
            columns.setdefault(role, []).append(column)
    scenario = len(columns.keys() & {"cause", "consequence", "safeguard"})
    return columns if scenario == 3 or (scenario and columns.keys() & {"deviation", "guideword"}) else {}


def _role_of_heading(text: str) -> str | None:
    if not text or len(text) > 40:
        return None
    plain = re.sub(r"\(.*\)", "", unicodedata.normalize("NFKC", text).lower())
    for name in (plain, plain.partition("/")[0]):  # 偏差/偏离
        if match := _HEADING.fullmatch(re.sub("[^一-鿿]", "", name) or re.sub("[^a-z]", "", name)):
            return match.lastgroup
    return None


def _titles(cells: list[str], columns: dict[str, list[int]]) -> Stated:
    """A node or deviation given outside the columns: `节点1：进料系统`, or `节点名称` and then a cell with the name."""
    filled = [(column, text.strip()) for column, text in enumerate(cells) if text.strip()]
    titles: Stated = {}
    for (column, text), following in zip_longest(filled, filled[1:]):
        if title := _TITLE.match(text):
            role = "node" if title["node"] else "deviation"
            if column in columns.get(role, ()):
                return {}
            if title.end() < len(text):
                titles.setdefault(role, {column: text})
            elif following:
                titles.setdefault(role, dict([following]))
    return titles


def _filled_cells(cells: list[str], columns: dict[str, list[int]]) -> Stated:
    stated: Stated = {}
    if _SIGNATURE.match(next(filter(None, cells), "")):
        return stated
    for role, numbers in columns.items():
        for column in numbers:
            if column < len(cells) and (text := cells[column].strip()):
                stated.setdefault(role, {})[column] = text
    if len(stated.get("node", ())) > 1:  # 节点 and 节点描述 are one node
        stated["node"] = {min(stated["node"]): " ".join(stated["node"].values())}
    return stated


def _deviation(parameter: str, guideword: str) -> str:
    if guideword in _DITTO or parameter in guideword:
        return guideword
    return guideword + parameter if guideword == "无" else parameter + guideword
