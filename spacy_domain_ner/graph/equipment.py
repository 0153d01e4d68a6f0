"""Tag numbers, and the names that go with them: 再沸器 E-102."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..documents import Mention, Result
from ..reports.names import spelling_key

# These match spelling keys. H2S and DN50 are not tags.
_TAG = r"(?!(?:dn|pn)\d)\d{0,4}[a-z]{1,5}\d{2,6}(?:-\d{1,4})?"
_TAGGED = re.compile(
    rf"(?P<name>.*[一-鿿])?\(?(?P<stem>{_TAG})(?P<units>(?:[a-z]/)+[a-z]|[a-z]{{0,2}})\)?(?P<part>[一-鿿].*)?"
)
_WHOLE_UNIT = re.compile("[罐塔泵釜炉槽阀]|储罐|反应[器釜]|换热器|压缩机")  # V101罐 is V101, but V101出口阀 is not
_NAME_THEN_TAG = re.compile(r"\s*[（(]?\s*(?:位号[:：]?\s*)?")
_NEXT_TAG = re.compile(r"\s*[、/和与及或]\s*")


class Thing(NamedTuple):
    """What a mention refers to: a tagged unit, perhaps with its name, or (with no tag) just what the mention says."""

    mention: Mention
    tag: str = ""  # as it is shown: P-101A
    name: str = ""


def find_things(result: Result) -> Iterator[Thing]:
    """A name beside its tag gives one thing, and P-101A/B gives two."""
    text, spans = result.passage.text, result.spans
    own = [list(_tags_in(span)) if span.label == "EQU" else [Thing(span)] for span in spans]
    for index in range(1, len(spans)):
        left, right = own[index - 1], own[index]
        if spans[index - 1].label != "EQU" or spans[index].label != "EQU" or not left:
            continue
        gap = text[spans[index - 1].end : spans[index].start]
        bracketed = gap.strip() in ("(", "（") and text.startswith((")", "）"), spans[index].end)
        if _is_bare_tag(right) and not left[0].tag and _NAME_THEN_TAG.fullmatch(gap):
            own[index - 1], own[index] = [], _named(right, spans[index - 1].text)
        elif _is_bare_tag(right) and _NEXT_TAG.fullmatch(gap) and _letters(left[0].tag) == _letters(right[0].tag):
            own[index] = _named(right, left[0].name)
        elif _is_bare_tag(left) and not right[0].tag and bracketed:
            own[index - 1], own[index] = _named(left, spans[index].text), []
    return (thing for things in own for thing in things)


def _tags_in(mention: Mention) -> Iterator[Thing]:
    match = _TAGGED.fullmatch(spelling_key(mention.text))
    if not match or (match["part"] and not _WHOLE_UNIT.fullmatch(match["part"])):
        yield Thing(mention)
    if match:
        stem = re.sub(r"(?<=[A-Z])(?=\d)", "-", match["stem"].upper())
        for unit in match["units"].upper().split("/"):
            yield Thing(mention, stem + unit, (match["name"] or "").upper())


def _is_bare_tag(things: list[Thing]) -> bool:
    return bool(things[0].tag) and not things[0].name


def _named(things: list[Thing], name: str) -> list[Thing]:
    return [thing._replace(name=name) for thing in things]


def _letters(tag: str) -> str:
    return tag.partition("-")[0]
