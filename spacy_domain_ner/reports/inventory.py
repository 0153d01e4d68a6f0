"""Distinct entities, with their spellings, counts and places."""

from collections import Counter
from dataclasses import dataclass, field

from ..documents import Mention, Passage
from .names import spelling_key, standard_name


@dataclass
class Entry:
    number: int
    label: str
    spellings: Counter[str] = field(default_factory=Counter)
    places: dict[tuple[str, str], None] = field(default_factory=dict)  # (source, location), in order
    standard_name: str | None = None

    @property
    def name(self) -> str:
        return self.standard_name or self.spellings.most_common(1)[0][0]


class Inventory:
    def __init__(self) -> None:
        self.entries: dict[tuple[str, str], Entry] = {}

    def add(self, mention: Mention, passage: Passage) -> Entry:
        standard = standard_name(mention)
        key = (mention.label, spelling_key(standard or mention.text))
        if (entry := self.entries.get(key)) is None:
            entry = self.entries[key] = Entry(len(self.entries), mention.label)
        entry.standard_name = entry.standard_name or standard
        entry.spellings[mention.text] += 1
        entry.places[passage.source, passage.location] = None
        return entry

    def commonest_first(self) -> list[Entry]:
        return sorted(self.entries.values(), key=lambda entry: -entry.spellings.total())
