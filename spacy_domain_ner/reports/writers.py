"""Write results in the format that a file's suffix names."""

import csv
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..documents import Result
from ..errors import InputError
from .outputs import replacing
from .page import write_page
from .tables import MENTION_COLUMNS, mention_rows
from .workbook import write_workbook

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def write_results(results: Iterable[Result], path: str | Path) -> None:
    """Write .jsonl, .csv, .xlsx, .html or .spacy. An earlier file stays until the new one is complete."""
    path = Path(path)
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"Cannot tell a format from the name {path}. End it with {', '.join(WRITERS)}.")
    with replacing(path) as staged:
        WRITERS[path.suffix.lower()](results, staged)


def json_line(result: Result) -> bytes:
    return json.dumps(result.to_json(), ensure_ascii=False, default=str).encode() + b"\n"


def _write_jsonl(results: Iterable[Result], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(map(json_line, results))


def _write_csv(results: Iterable[Result], path: Path) -> None:
    # Without the byte-order mark, Chinese Excel reads the file as GBK.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(MENTION_COLUMNS)
        for result in results:
            for row in mention_rows(result):
                writer.writerow(f"'{v}" if isinstance(v, str) and v.startswith(_FORMULA_STARTS) else v for v in row)


def _write_docbin(results: Iterable[Result], path: Path) -> None:
    from spacy.tokens import DocBin, Span
    from spacy.vocab import Vocab

    from ..components.entities import extension_key
    from ..components.nested import SPANS_KEY
    from ..components.tokenizer import CharTokenizer

    tokenizer, docs = CharTokenizer(Vocab()), DocBin(attrs=["ENT_IOB", "ENT_TYPE"], store_user_data=True)
    for passage, spans, nested in results:
        doc = tokenizer(passage.text)
        doc.set_ents([Span(doc, span.start, span.end, span.label) for span in spans])
        if nested:
            doc.spans[SPANS_KEY] = [Span(doc, span.start, span.end, span.label) for span in nested]
        user_data: dict[Any, Any] = doc.user_data
        user_data.update(source=passage.source, location=passage.location)
        for span in nested + spans:
            for name, value in (("confidence", span.confidence), ("value", span.value)):
                if value is not None:
                    user_data[extension_key(name, span.start, span.end)] = value
        docs.add(doc)
    docs.to_disk(path)


WRITERS: dict[str, Callable[[Iterable[Result], Path], None]] = {
    ".jsonl": _write_jsonl,
    ".csv": _write_csv,
    ".xlsx": write_workbook,
    ".html": write_page,
    ".spacy": _write_docbin,
}
