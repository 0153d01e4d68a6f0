"""One self-contained HTML page. It holds the results as data, and draws only what is in view."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from ..documents import Result
from .inventory import Inventory
from .tables import format_value

_TEMPLATES = Path(__file__).parent / "templates"
_LABEL_NAMES = {
    "EQU": "设备", "MAT": "物料",
    "OBJ": "对象", "PAR": "参数", "IND": "指标", "EVA": "评价方面", "DEF": "缺陷", "SHA": "形状", "POS": "位置",
    "ARE": "区域",
    "DATE": "日期", "TIME": "时间", "LOC": "地点", "CHEM": "化学品", "ORG": "机构", "PER": "人员", "EVENT": "事件",
    "CAUSE": "原因", "LOSS": "损失",
}  # fmt: skip


def write_page(results: Iterable[Result], path: Path) -> None:
    inventory, passages = Inventory(), []
    sources: dict[str, int] = {}
    for passage, spans, _ in results:
        marks = [
            (span.start, span.end, inventory.add(span, passage).number, span.confidence, format_value(span.value))
            for span in spans
        ]
        source = sources.setdefault(passage.source, len(sources))
        passages.append((passage.text, source, passage.location, passage.cell.role if passage.cell else "", marks))
    entries = inventory.entries.values()
    found = {entry.label for entry in entries}
    data = {
        "labels": [(label, _LABEL_NAMES.get(label, "")) for label in _LABEL_NAMES | dict.fromkeys(sorted(found), "")
                   if label in found],
        "entities": [(entry.name, entry.label, list(entry.spellings)) for entry in entries],
        "sources": list(sources),
        "passages": passages,
    }  # fmt: skip
    environment = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    script = environment.get_template("page.js").render()
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    page = environment.get_template("page.html").render(data=data, script=script, script_hash=script_hash)
    path.write_bytes(page.encode())
