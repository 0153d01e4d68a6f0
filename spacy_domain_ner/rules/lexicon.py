"""Find listed terms and places in a text, in time linear in its length."""

import re
from functools import cached_property, lru_cache
from typing import Any

from . import addresses, chemicals
from .places import Places, Row
from .terms import Meaning
from .text import Match, plain
from .words import words_over

# The share of each kind of match that is exactly right; docs/accidents.md says how it was measured.
_ADDRESS, _SHORT_PLACE_NAME, _UNLISTED_ADDRESS = 0.85, 0.7, 0.7
_INSIDE_CODE = re.compile(r"(?<=[a-z0-9])[a-z0-9]|(?<=[a-z]-)\d|(?<=[a-z0-9])-\d")  # P101 in P1012, 101 in P-101
_LONGEST_WORD = 6


class Lexicon:
    """Terms and places that never change, so that what is built from them can be kept and shared by threads."""

    def __init__(self, terms: dict[str, Meaning], place_table: list[Row], confidence: float) -> None:
        self.terms, self.place_table, self.confidence = terms, place_table, confidence
        self.value = lru_cache(maxsize=8192)(self._value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.terms, self.place_table, self.confidence)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        labels = {meaning[0] for meaning in self.terms.values()}
        return tuple(sorted(labels | {addresses.LABEL} if self.place_table else labels))

    @cached_property
    def _places(self) -> Places:
        return Places(self.place_table)

    @cached_property
    def _automaton(self) -> Any:
        from ahocorasick_rs import AhoCorasick, Implementation

        names = dict.fromkeys([*self.terms, *self._places.names()])
        return AhoCorasick(names, store_patterns=False, implementation=Implementation.ContiguousNFA)

    def find(self, text: str) -> list[Match]:
        """Matches in a plain text, in order and not overlapping."""
        found: list[Match] = []
        position = 0
        # Overlapping candidates too: a refused one (内黄 in 罐内黄磷) must not hide the next.
        candidates = self._automaton.find_matches_as_indexes(text, overlapping=True)
        for _, start, end in sorted(candidates, key=lambda candidate: (candidate[1], -candidate[2])):
            if start >= position and (match := self._check(text, start, end)) and match[0] >= position:
                found.append(match)
                position = match[1]
        if self.place_table and (unlisted := list(addresses.unlisted_addresses(text))):
            found += [(start, end, addresses.LABEL, _UNLISTED_ADDRESS) for start, end in unlisted]
            return _leftmost_longest(found)
        return found

    def _check(self, text: str, start: int, end: int) -> Match | None:
        meaning = self.terms.get(text[start:end])
        if meaning is None:
            address = addresses.address_at(self._places, text, start, end)
            return address and (start, address[0], addresses.LABEL, _ADDRESS if address[1] else _SHORT_PLACE_NAME)
        label = meaning[0]
        if _INSIDE_CODE.match(text, start) or _INSIDE_CODE.match(text, end):
            return None
        span = chemicals.whole_name(text, start, end) if label == chemicals.LABEL else (start, end)
        if span is None or _is_inside_word(text, *span, label):
            return None
        return *span, label, self.confidence

    def _value(self, name: str, label: str) -> dict[str, str | None] | None:
        name = plain(name)
        meaning = self.terms.get(name)
        if meaning is None and label == chemicals.LABEL:
            meaning = self.terms.get(chemicals.without_grade(name.replace(" ", "")))
        if meaning and meaning[0] == label and meaning[1]:
            return {"name": meaning[1]} | ({"cas": meaning[2]} if meaning[2] or label == chemicals.LABEL else {})
        return self._places.value(name) if label == addresses.LABEL else None


def _is_inside_word(text: str, start: int, end: int, label: str) -> bool:
    if end - start > _LONGEST_WORD or text[start:end].isascii():
        return False
    words = words_over(text, start, end)
    before, after = text[words[0][0] : start], text[end : words[-1][1]]
    if label == chemicals.LABEL and after and chemicals.is_holder(after):
        after = ""
    # Where a word only straddles the edge of a longer term, jieba is more often wrong than the list.
    return bool(before or after) and (len(words) == 1 or end - start < 3)


def _leftmost_longest(matches: list[Match]) -> list[Match]:
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: (match[0], -match[1], -match[3])):
        if not kept or match[0] >= kept[-1][1]:
            kept.append(match)
    return kept
