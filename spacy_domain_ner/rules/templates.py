"""Rule templates over words and parts of speech. data/date_templates.txt describes their form."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ..errors import InputError
from .numerals import NUMERALS
from .text import Match, plain
from .words import words_over

_ARABIC = "0123456789"
_UNIT = "[一二三四五六七八九]"
# Each class of numbers: its pattern, and the characters that it can start with.
_NUMBERS = {
    "{number}": (rf"\d\d?(?!\d)|[二三四五]?十{_UNIT}?|廿{_UNIT}?|[零〇]?{_UNIT}|[零〇两]", NUMERALS),
    "{hour}": (rf"(?:[01]?\d|2[0-4])(?!\d)|二十[一二三四]?|十{_UNIT}?|{_UNIT}|[零〇两]", NUMERALS),
    "{year}": (r"(?:19|20)\d\d|(?:一九|二[零〇○o0])[零〇○o0一二三四五六七八九]{2}", "12一二"),
    "{digits}": (r"\d\d?(?!\d)", _ARABIC),
    "{two_digits}": (r"\d\d(?!\d)", _ARABIC),
}
_INSIDE_NUMBER = re.compile(
    r"(?<=[0-9a-z])\d|(?<=\d\.)\d|(?<=[零〇一二三四五六七八九十百千第])[零〇一二三四五六七八九十]"
)
_CLASS = re.compile(r"(\w+)\s*(\+?=)\s*(.+)")
_TEMPLATE = re.compile(r"([^\s=]+)\s+(0?\.\d+|1(?:\.0*)?)\s+(.+)")
_SLOT = re.compile(r"(<!|<|>!|>)?(.*?)(@[a-z,]*)?(\?)?")


class Template:
    """One sequence of slots, and the conditions on what comes before and after it."""

    def __init__(self, label: str, confidence: float, slots: str, classes: dict[str, list[str]], gap: str) -> None:
        self.label, self.confidence = label, confidence
        self.first_characters: set[str] = set()
        self.needed_words: list[str] = []  # every match holds one of these, if there are any
        self.characters: set[str] = set()
        self._only_after: tuple[str, ...] = ()
        self._not_after: tuple[str, ...] = ()
        self._not_before_tags: tuple[str, ...] = ()
        self._word_slots: list[tuple[str, ...]] = []  # for each group of the pattern, the tags allowed
        self._source, started = "", False
        for slot in slots.split():
            condition, choices, tags, optional = _SLOT.fullmatch(slot).groups("")  # type: ignore[union-attr]
            words, numbers = _expand(choices, classes)
            if numbers and condition.startswith("<"):
                raise InputError(f"the slot '{slot}' looks back at a number. Only words can follow < and <!.")
            allowed = tuple(filter(None, tags[1:].split(",")))
            pattern = "|".join([*(_NUMBERS[name][0] for name in numbers), *map(re.escape, words)])
            if not pattern and not (condition == ">!" and allowed):
                raise InputError(f"the slot '{slot}' has no words. Write it like 夜班, 日|号 or {{period}}@t.")
            if condition == "<":
                self._only_after += (*words, *(word + " " for word in words))
            elif condition == "<!":
                self._not_after += (*words, *(word + " " for word in words))
            elif condition:
                self._not_before_tags += allowed
                self._source += f"(?{'=' if condition == '>' else '!'} ?(?:{pattern}))" if pattern else ""
            else:
                group = f"({pattern})" if tags else f"(?:{pattern})"
                self.characters.update(*words)
                if not (optional or numbers):
                    self.needed_words = words
                self._word_slots += [allowed] if tags else []
                if started:
                    self._source += f"(?:{gap}{group}){optional and '?+'}"
                else:
                    self._source += f"(?:{group}{gap})?" if optional else group
                    self.first_characters.update((word[0] for word in words), *(_NUMBERS[n][1] for n in numbers))
                    started = not optional
        if not started:
            raise InputError("a template needs a slot that is not optional.")

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def accepts(self, match: re.Match[str], known_words: set[str]) -> bool:
        """Check what the pattern cannot: the words before, word edges and parts of speech."""
        text, (start, end) = match.string, match.span()
        if text.endswith(self._not_after, 0, start) or not text.endswith(self._only_after or "", 0, start):
            return False
        for group, tags in enumerate(self._word_slots, 1):
            if match[group]:
                first, last = match.span(group)
                words = words_over(text, first, last)
                # jieba has 昨天下午 as one word. That is no reason to refuse either half.
                overhangs = text[words[0][0] : first], text[last : words[-1][1]]
                if any(part and part not in known_words for part in overhangs) or (tags and words[-1][2] not in tags):
                    return False
        if self._not_before_tags and end < len(text):
            return words_over(text, end, end + 1)[0][2] not in self._not_before_tags
        return True


class Templates:
    """Finds the longest match of any template at each place, from left to right."""

    def __init__(self, files: Iterable[tuple[str, list[str]]], stop_words: Iterable[str]) -> None:
        """`files` holds each file's name and lines."""
        lines = [(name, n, line.strip()) for name, content in files for n, line in enumerate(content, 1)]
        lines = [entry for entry in lines if entry[2] and not entry[2].startswith("#")]
        classes: dict[str, list[str]] = {}
        for *_, line in lines:
            if definition := _CLASS.fullmatch(line):
                name, operator, words = definition.groups()
                classes[name] = (classes.get(name, []) if operator == "+=" else []) + plain(words).split()
        skipped = sorted({" ", *filter(None, map(plain, stop_words))}, key=lambda word: (-len(word), word))
        gap = f"(?:{'|'.join(map(re.escape, skipped))}){{0,3}}"
        self._known_words = {word for words in classes.values() for word in words if len(word) > 1}
        self._starting_with: defaultdict[str, list[Template]] = defaultdict(list)
        self.labels: set[str] = set()
        for name, number, line in lines:
            try:
                if parts := _TEMPLATE.fullmatch(line):
                    self._add(Template(parts[1], float(parts[2]), parts[3], classes, gap))
                elif not _CLASS.fullmatch(line):
                    raise InputError("expected `LABEL confidence slots`, as in `TIME 0.9 夜班`, or `name = words`.")
            except InputError as error:
                raise InputError(f"{name}, line {number}: {error}") from None
        self._start = re.compile(self._start_pattern(skipped) if self.labels else "(?!)")

    def _start_pattern(self, skipped: list[str]) -> str:
        """Where a match may start. Most numbers can be ruled out at once by what follows them: 20吨, 一辆."""
        first = f"[{re.escape(''.join(self._starting_with))}]"
        numeric = {template for numeral in NUMERALS for template in self._starting_with.get(numeral, ())}
        if not all(t.needed_words and all(word.strip(NUMERALS) for word in t.needed_words) for t in numeric):
            return first
        following = set("o").union(*skipped, *(template.characters for template in numeric)) - set(NUMERALS)
        return f"{first}(?:(?<![{NUMERALS}])|(?=[{NUMERALS}]{{0,12}}+[{re.escape(''.join(following))}]))"

    def _add(self, template: Template) -> None:
        self.labels.add(template.label)
        for character in template.first_characters:
            self._starting_with[character].append(template)

    def find(self, text: str) -> list[Match]:
        found, position = [], 0
        while candidate := self._start.search(text, position):
            start, position = candidate.span()
            if _INSIDE_NUMBER.match(text, start):
                continue
            best, end = None, start
            for template in self._starting_with[candidate[0]]:
                match = template.pattern.match(text, start)
                if match and match.end() > end and template.accepts(match, self._known_words):
                    best, end = template, match.end()
            if best:
                found.append((start, end, best.label, best.confidence))
                position = end
        return found


def _expand(choices: str, classes: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    """A slot's words, longest first, and its classes of numbers."""
    words, numbers = [], []
    for choice in filter(None, choices.split("|")):
        if choice in _NUMBERS:
            numbers.append(choice)
        elif "{" not in choice:
            words.append(plain(choice))
        elif choice[1:-1] in classes:
            words += classes[choice[1:-1]]
        else:
            raise InputError(
                f"there is no class {choice}. Define it as `name = word word`, and put spaces between slots."
            )
    return sorted(filter(None, words), key=len, reverse=True), numbers
