"""The terms of all loaded lists, and what each stands for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from .lists import Entry
from .text import plain

# Label, canonical name (None for an alias of several things), CAS number.
Meaning = tuple[str, str | None, str | None]


def add_entries(terms: dict[str, Meaning], entries: Iterable[Entry]) -> dict[str, Meaning]:
    """`terms` with one more list. The new list wins, and the old aliases of a name follow that name."""
    names, aliases = defaultdict(list), defaultdict(list)
    for entry in entries:
        names[plain(entry.name)].append(entry)
        for alias in entry.aliases:
            aliases[plain(alias)].append(entry)
    added = {term: _agreed(sharing) for term, sharing in (aliases | names).items() if term.strip()}
    merged: dict[str, Meaning] = {}
    for term, (label, name, cas) in terms.items():
        newer = added.get(term) or added.get(plain(name or ""))
        if newer and newer[0] == label and newer[1]:
            merged[term] = (label, newer[1], newer[2] or (cas if newer[1] == name else None))
        else:
            merged[term] = added.get(term, (label, name, cas))
    return added | merged


def _agreed(entries: Sequence[Entry]) -> Meaning:
    """What the rows that share a term agree on."""
    last = entries[-1]
    if any(entry.name != last.name for entry in entries):
        return last.label, None, None
    numbers = {entry.cas for entry in entries if entry.cas}
    return last.label, last.name, numbers.pop() if len(numbers) == 1 else None
