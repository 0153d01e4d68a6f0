"""Entities inside entities: 解吸塔 and 蒸汽发生器 in 解吸塔塔底蒸汽发生器."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import srsly
from ahocorasick_rs import AhoCorasick
from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.training import Example

from ..corpus.terms import read_terms
from ..tagging.characters import fold_text
from .entities import Found, extension_key, make_spans
from .tokenizer import text_of

SPANS_KEY = "nested"
_LONGEST_PART = 8
_CACHE_SIZE = 20_000
_LATIN_RUN = re.compile(r"[a-z0-9]{2}")
_ALL_HAN = re.compile("[一-鿿]+").fullmatch  # such a name needs no folding


@Language.factory("nested_entities", requires=["doc.ents"], assigns=["doc.spans"], default_config={"outer_labels": []})
def make_nested_entities(nlp: Language, name: str, outer_labels: list[str]) -> "NestedEntities":
    return NestedEntities(outer_labels)


class NestedEntities:
    """Splits each entity into the known names that best cover it, and puts them in `doc.spans["nested"]`.

    It looks inside entities of `outer_labels`, or inside all if that is empty.
    """

    def __init__(self, outer_labels: list[str]) -> None:
        self.outer_labels = frozenset(outer_labels)
        # Folded name: its label ("" for a word that is no entity), and how often it is that where it stands alone.
        self.names: dict[str, tuple[str, float]] = {}
        self._parts: dict[str, list[Found]] = {}
        self._matcher: AhoCorasick | None = None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: str | None = None,
        terms: str | None = None,
        other_words: list[str] | None = None,
    ) -> None:
        """Learn names from the examples, a .spacy `corpus` and term lists. `other_words` are never part of a name."""
        from ..corpus.records import Record, read_docbin

        records = [Record.from_doc(example.reference) for example in get_examples()]
        records += read_docbin(Path(corpus)) if corpus else []
        mentions = [mention for record in records for mention in record.mentions()]
        mentions += [
            (name, label) for label, names in (read_terms(Path(terms)) if terms else {}).items() for name in names
        ]
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for name, label in mentions:
            counts[fold_text(name)][label] += 1
        self.names = {
            name: (label, round((count + 1) / (labels.total() + 2), 2))
            for name, labels in counts.items()
            if 1 < len(name) <= _LONGEST_PART
            for label, count in labels.most_common(1)
        }
        self.names |= {fold_text(word): ("", 1.0) for word in other_words or ()}
        self._parts, self._matcher = {}, None

    def __call__(self, doc: Doc) -> Doc:
        text, found = text_of(doc), []
        for entity in doc.ents:
            start, end = entity.start_char, entity.end_char
            if end - start > 2 and (not self.outer_labels or entity.label_ in self.outer_labels):
                name = text[start:end]
                parts = self._parts.get(name)
                if parts is None:
                    parts = self._find_parts(name)
                if parts:
                    outer = doc.user_data.get(extension_key("confidence", start, end), 1.0)
                    found += [(start + i, start + j, label, outer * share) for i, j, label, share in parts]
        spans = make_spans(doc, found) if found else ()
        doc.spans.data[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, spans=spans)
        return doc

    def _find_parts(self, name: str) -> list[Found]:
        if self._matcher is None:
            self._matcher = AhoCorasick(list(self.names), store_patterns=False)
        folded, size = name if _ALL_HAN(name) else fold_text(name), len(name)
        # Ever better covers, as (end, score, parts). Longer and commoner names score more.
        covers: list[tuple[int, float, list[Found]]] = [(0, 0.0, [])]
        for _, i, j in self._matcher.find_matches_as_indexes(folded, overlapping=True):  # in order of their ends
            if j - i == size or (folded is not name and (_splits_a_code(folded, i) or _splits_a_code(folded, j))):
                continue
            label, share = self.names[folded[i:j]]
            before = len(covers) - 1
            while covers[before][0] > i:
                before -= 1
            _, score, parts = covers[before]
            score += j - i - 1 + 0.5 * share
            if score > covers[-1][1]:
                covers.append((j, score, [*parts, (i, j, label, share)] if label else parts))
        if len(self._parts) >= _CACHE_SIZE:
            self._parts = {}
        parts = self._parts[name] = covers[-1][2]
        return parts

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_matcher": None}  # it cannot be pickled

    def to_bytes(self, **_: Any) -> bytes:
        return srsly.json_dumps(self.names).encode()

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        self.names, self._parts, self._matcher = srsly.json_loads(data), {}, None  # type: ignore[assignment]
        return self

    def to_disk(self, path: Path, **_: Any) -> None:
        Path(path).mkdir(exist_ok=True)
        (Path(path) / "names.json").write_bytes(self.to_bytes())

    def from_disk(self, path: Path, **_: Any) -> Self:
        return self.from_bytes((Path(path) / "names.json").read_bytes())


def _splits_a_code(folded: str, edge: int) -> bool:
    return bool(edge and _LATIN_RUN.match(folded, edge - 1))
