"""Settle the overlaps between rules' matches and the entities already found."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..errors import InputError
from .text import Match

POLICIES = ("rules_only", "rules_first", "longer", "surer", "model_first", "model_only")


class Changes(NamedTuple):
    removed: set[int]  # indices of entities
    added: list[Match]
    confirmed: list[Match]  # entities that a rule found too, with their new confidence


def check_policy(policy: str) -> str:
    if policy not in POLICIES:
        raise InputError(f"There is no merge policy '{policy}'. Use one of {', '.join(POLICIES)}.")
    return policy


def merge(
    entities: Sequence[Match],
    fixed: Collection[int],
    matches: Sequence[Match],
    policies: Mapping[str, str],
    default: str,
    unconfirmed: float,
) -> Changes:
    """`entities` are in order, and those at the indices `fixed` always stay. Of two matches, the longer wins."""
    known = {entity[:3]: i for i, entity in enumerate(entities)}
    removed = {i for i, e in enumerate(entities) if policies.get(e[2], default) == "rules_only" and i not in fixed}
    changes = Changes(removed, [], [])
    starts, ends = [entity[0] for entity in entities], [entity[1] for entity in entities]
    taken: set[int] = set()
    for start, end, label, confidence in sorted(matches, key=lambda match: match[0] - match[1]):
        policy = policies.get(label, default)
        if policy == "model_only" or not taken.isdisjoint(range(start, end)):
            continue
        if (same := known.get((start, end, label))) is not None:
            removed.discard(same)
            if same not in fixed:
                changes.confirmed.append((start, end, label, max(confidence, entities[same][3])))
        else:
            match = (start, end, label, confidence * unconfirmed)
            rivals = [i for i in range(bisect_right(ends, start), bisect_left(starts, end)) if i not in removed]
            if not all(i not in fixed and _beats(match, entities[i], policy) for i in rivals):
                continue
            removed.update(rivals)
            changes.added.append(match)
        taken.update(range(start, end))
    return changes


def _beats(match: Match, entity: Match, policy: str) -> bool:
    start, end, label, confidence = match
    if label != entity[2] and entity[0] <= start and end <= entity[1] and match[:2] != entity[:2]:
        return False  # part of a longer name: 山东 in a company's
    if policy == "longer":
        return start <= entity[0] and entity[1] <= end
    return confidence > entity[3] if policy == "surer" else policy != "model_first"
