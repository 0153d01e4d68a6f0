"""Gather the facts of each accident from the passages that report it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from ..documents import Mention, Result
from .losses import TOTALS, total_losses
from .names import spelling_key, standard_name
from .tables import Row

ACCIDENT_COLUMNS = (
    "date", "time", "place", "chemicals", "events", "causes", "deaths", "injuries", "loss (yuan)", "stated losses",
    "province", "city", "county", "source", "location",
)  # fmt: skip

_CASE_TITLE = re.compile(
    r"[\W\d一二三四五六七八九十]*(?:事故)?(?:案例|事故)\s*[\d一二三四五六七八九十]+(?:[\s:：、.．】\])）]|$)"
)
_LESSONS = re.compile("(?:防范|整改|预防|改进)(?:措施|建议)|教训|启示")
_FACTS = re.compile("经过|原因|损失|伤亡|概况")
_LONGEST_HEADING = 25
# By label, the words before and after an entity that show it to be no fact of the accident.
_BESIDE_THE_POINT = {
    "DATE": (re.compile("截[至止]到?$"), None),
    "LOC": (re.compile("(?:[从由经]|[运驶开发送前赶]往|运[至到]|籍贯)$"), re.compile("出发|装[载车运]|方向|[籍人]")),
    "CHEM": (re.compile("(?:调[运来集]|喷洒|抛撒)[^，,。]{0,6}$"), re.compile("[^，,。]{0,8}(?:中和|吸附|洗消)")),
    "CAUSE": (re.compile("(?:排除了?|不存在|未发现|严禁|禁止|杜绝)[^，,。]{0,8}$"), None),
    "EVENT": (re.compile("(?:防止|避免|以免|以防|未|没有|可能)(?:发生|造成|引发|引起)?$"), None),
}


class Fact(NamedTuple):
    mention: Mention
    result: Result

    @property
    def name(self) -> str:
        return standard_name(self.mention) or self.mention.text


class Accident(NamedTuple):
    opening: Result  # its first passage with an entity
    facts: dict[str, list[Fact]]  # by label: DATE, TIME, LOC, CHEM, EVENT, CAUSE, LOSS
    totals: dict[str, float]  # see total_losses


def one_accident_per(unit: Literal["file", "passage"], results: Iterable[Result]) -> Iterator[Result]:
    """Override how results are grouped into accidents."""
    for result in results:
        record = result.passage.location if unit == "passage" else "file"
        yield result._replace(passage=result.passage._replace(record=record))


def group_by_accident(results: Iterable[Result]) -> Iterator[list[Result]]:
    """A sheet's row, a JSON line, a section titled like 案例2, or else a whole file."""
    cases = 0

    def key(result: Result) -> tuple[str, str | int]:
        nonlocal cases
        cases += bool(_CASE_TITLE.match(result.passage.text))
        return result.passage.source, result.passage.record or cases

    return (list(group) for _, group in groupby(results, key))


def find_accident(group: list[Result]) -> Accident | None:
    if not any(span.label in ("EVENT", "CAUSE", "LOSS") for result in group for span in result.spans):
        return None
    sentences = [
        [Fact(mention, result) for mention in sentence if _is_to_the_point(mention, result.passage.text)]
        for result in _without_lessons(group)
        for sentence in result.sentences()
    ]
    if not (everything := [fact for sentence in sentences for fact in sentence]):
        return None
    # The sentence that says what happened is the first with an event and most of a date and a place.
    lead = max(sentences, key=lambda s: (bool(_with(s, "EVENT")), sum(bool(_with(s, x)) for x in ("DATE", "LOC"))))
    facts = {label: _distinct(_with(everything, label)) for label in ("CHEM", "EVENT", "CAUSE", "LOSS")}
    for label in ("DATE", "TIME", "LOC"):
        facts[label] = _nearest_the_event(lead, label) or _with(everything, label)[:1]
    losses = ((s[0].result.passage.text, [fact.mention for fact in _with(s, "LOSS")]) for s in sentences if s)
    return Accident(everything[0].result, facts, total_losses(losses))


def accident_row(accident: Accident) -> Row:
    def names(label: str) -> str | None:
        return "; ".join(fact.name for fact in accident.facts[label]) or None

    passage = accident.opening.passage
    place = next((fact.mention.value for fact in accident.facts["LOC"] if isinstance(fact.mention.value, dict)), {})
    return (
        *map(names, ("DATE", "TIME", "LOC", "CHEM", "EVENT", "CAUSE")),
        *map(accident.totals.get, TOTALS),
        names("LOSS"),
        *map(place.get, ("province", "city", "county")),
        passage.source,
        passage.location,
    )


def _without_lessons(group: list[Result]) -> Iterator[Result]:
    """Skip sections on lessons and precautions, which name chemicals and causes in general."""
    skipping = False
    for result in group:
        if len(text := result.passage.text.strip()) <= _LONGEST_HEADING and not result.passage.record:
            skipping = not _FACTS.search(text) and (skipping or bool(_LESSONS.search(text)))
        if not skipping:
            yield result


def _is_to_the_point(mention: Mention, text: str) -> bool:
    before, after = _BESIDE_THE_POINT.get(mention.label, (None, None))
    return not (
        (before and before.search(text, max(mention.start - 16, 0), mention.start))
        or (after and after.match(text, mention.end))
    )


def _with(facts: list[Fact], label: str) -> list[Fact]:
    return [fact for fact in facts if fact.mention.label == label]


def _distinct(facts: list[Fact]) -> list[Fact]:
    first: dict[str, Fact] = {}
    for fact in facts:
        first.setdefault(spelling_key(fact.name), fact)
    return list(first.values())


def _nearest_the_event(sentence: list[Fact], label: str) -> list[Fact]:
    candidates, events = _with(sentence, label), _with(sentence, "EVENT")
    earlier = [fact for fact in candidates if events and fact.mention < events[0].mention]
    return earlier[-1:] or candidates[:1]
