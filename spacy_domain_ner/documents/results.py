"""A passage with the entities found in it."""

import re
from typing import Any, NamedTuple

from .passages import Passage

_SENTENCE_END = re.compile(r"[。！？!?\n]")
_MAX_CONTEXT = 150  # characters on each side


class Mention(NamedTuple):
    start: int
    end: int
    label: str
    text: str
    confidence: float | None = None  # None where a rule or a term list found it
    value: Any = None  # span._.value

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in zip(self._fields, self, strict=True) if value is not None}


class Result(NamedTuple):
    passage: Passage
    spans: list[Mention]
    nested: list[Mention]

    def to_json(self) -> dict[str, Any]:
        passage = self.passage
        spans = [span.to_json() for span in self.spans]
        record = {"text": passage.text, "spans": spans, "source": passage.source, "location": passage.location}
        if passage.cell:
            record["role"] = passage.cell.role
        if self.nested:
            record["nested"] = [span.to_json() for span in self.nested]
        return record

    def context(self, *spans: Mention) -> str:
        """The sentence that holds the spans, shortened if it is very long."""
        text = self.passage.text
        start, end = min(spans).start, max(spans).end
        before = _SENTENCE_END.split(text[max(start - _MAX_CONTEXT, 0) : start])[-1]
        stop = _SENTENCE_END.search(text, end, end + _MAX_CONTEXT)
        return (before + text[start : stop.end() if stop else end + _MAX_CONTEXT]).strip()

    def sentences(self) -> list[list[Mention]]:
        """The spans, grouped by sentence."""
        groups: list[list[Mention]] = []
        for span in self.spans:
            if not groups or _SENTENCE_END.search(self.passage.text, groups[-1][-1].end, span.start):
                groups.append([])
            groups[-1].append(span)
        return groups
