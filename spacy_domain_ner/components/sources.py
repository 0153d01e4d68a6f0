"""What the rule-based components share: how their matches reach a doc, and how they are saved."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from spacy.tokens import Doc, Span

from ..rules.merge import check_policy, merge
from ..rules.text import find_in_plain
from .entities import Found, add_entities, extension_key
from .tokenizer import text_of

PROPOSALS = "spacy_domain_ner.proposals"  # in doc.user_data, from a source until merge_sources

if not Span.has_extension("from_rule"):
    Span.set_extension("from_rule", default=False)


def merge_into(
    doc: Doc,
    matches: Sequence[Found],
    policies: Mapping[str, str],
    default: str,
    unconfirmed: float = 1.0,
    keep_earlier_rules: bool = False,
) -> None:
    """Change `doc.ents` by the policy for each label. Entities with no confidence, an entity_ruler's, always stay."""
    user_data = doc.user_data
    spans = doc.ents
    entities, fixed = [], set()
    for i, span in enumerate(spans):
        start, end = span.start_char, span.end_char
        confidence = user_data.get(extension_key("confidence", start, end))
        if confidence is None or (keep_earlier_rules and extension_key("from_rule", start, end) in user_data):
            fixed.add(i)
        entities.append((start, end, span.label_, confidence or 0.0))
    removed, added, confirmed = merge(entities, fixed, matches, policies, default, unconfirmed)
    for start, end, _, confidence in confirmed:
        user_data[extension_key("confidence", start, end)] = confidence
    if removed:
        for i in removed:
            for name in ("confidence", "value", "from_rule"):
                user_data.pop(extension_key(name, *entities[i][:2]), None)
        doc.set_ents([span for i, span in enumerate(spans) if i not in removed])
    if added:
        for start, end, _, _ in added:
            user_data[extension_key("from_rule", start, end)] = True
        add_entities(doc, added)


class Source(ABC):
    """A component that finds matches without a model.

    With the policy "propose" it leaves them for `merge_sources`; with any other it merges them itself.
    """

    def __init__(self, policy: str) -> None:
        self.policy = policy if policy == "propose" else check_policy(policy)

    @abstractmethod
    def _find(self, plain_text: str) -> list[Found]: ...

    @abstractmethod
    def _state(self) -> dict[str, Any]: ...

    @abstractmethod
    def _restore(self, state: dict[str, Any]) -> None: ...

    @property
    @abstractmethod
    def labels(self) -> tuple[str, ...]: ...

    def __call__(self, doc: Doc) -> Doc:
        matches = find_in_plain(self._find, text_of(doc))
        if self.policy == "rules_only":
            merge_into(doc, matches, dict.fromkeys(self.labels, self.policy), "model_only")
        elif matches and self.policy == "propose":
            doc.user_data[PROPOSALS] = [*doc.user_data.get(PROPOSALS, ()), *matches]
        elif matches:
            merge_into(doc, matches, {}, self.policy)
        return doc

    def to_bytes(self, **_: Any) -> bytes:
        return json.dumps(self._state(), ensure_ascii=False, separators=(",", ":")).encode()

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        self._restore(json.loads(data))
        return self

    def to_disk(self, path: Path, **_: Any) -> None:
        Path(path).mkdir(exist_ok=True)
        (Path(path) / "rules.json").write_bytes(self.to_bytes())

    def from_disk(self, path: Path, **_: Any) -> Self:
        return self.from_bytes((Path(path) / "rules.json").read_bytes())
