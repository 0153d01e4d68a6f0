"""A large, varied pool of text for a teacher to label.

The texts need not make sense or keep their labels: they need to show a student many words in many places.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from random import Random

import jieba

from .records import Record
from .variation import add_surface_noise, swap_mentions

_CLAUSE_ENDS = "，,；;"


class WordSwapper:
    """Replaces words with others of the same part of speech, from jieba's dictionary and from the given texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.segmenter = jieba.Tokenizer()
        self.kinds: dict[str, tuple[str, int]] = {}
        general = defaultdict(list)
        with self.segmenter.get_dict_file() as dictionary:
            for word, frequency, part_of_speech in map(str.split, dictionary.read().decode().splitlines()):
                if part_of_speech[0] in "nvadblj" and part_of_speech not in ("nr", "nrfg", "nrt"):
                    self.kinds[word] = kind = (part_of_speech[0], min(len(word), 3))
                    general[kind].append((word, int(frequency) ** 0.6))
        self.general = {kind: ([w for w, _ in ws], list(accumulate(f for _, f in ws))) for kind, ws in general.items()}
        self.familiar = defaultdict(list)
        for word in dict.fromkeys(word for text in texts for word in self.segmenter.cut(text, HMM=False)):
            if word in self.kinds:
                self.familiar[self.kinds[word]].append(word)

    def vary(self, text: str, rate: float, rng: Random) -> str:
        words = self.segmenter.cut(text, HMM=False)
        return "".join(self._other(w, rng) if w in self.kinds and rng.random() < rate else w for w in words)

    def _other(self, word: str, rng: Random) -> str:
        kind = self.kinds[word]
        if self.familiar[kind] and rng.random() < 0.5:
            return rng.choice(self.familiar[kind])
        words, weights = self.general[kind]
        return rng.choices(words, cum_weights=weights)[0]


def varied_texts(records: Sequence[Record], terms: Mapping[str, Sequence[str]], seed: int = 0) -> Iterator[str]:
    """Endless new texts: records with names swapped and recombined, words replaced, and clauses spliced."""
    rng = Random(seed)
    swapper = WordSwapper([record.text for record in records])
    names = defaultdict(list, {label: list(listed) for label, listed in terms.items()})
    for name, label in dict.fromkeys(mention for record in records for mention in record.mentions()):
        names[label].append(name)
    every_name = [name for listed in names.values() for name in listed]
    for listed in names.values():
        listed += [_recombine(rng.choice(every_name), rng.choice(listed), swapper, rng) for _ in range(len(listed))]
    while True:
        record = swap_mentions(rng.choice(records), names, rng.choice((0.0, 0.3, 0.6)), rng)
        text = (add_surface_noise(record, rng) if rng.random() < 0.2 else record).text
        if rng.random() < 0.25:
            text = _splice(text, rng.choice(records).text, rng)
        yield swapper.vary(text, rng.choice((0.1, 0.25, 0.45)), rng)


def _recombine(first: str, second: str, swapper: WordSwapper, rng: Random) -> str:
    """The opening word of one name before the closing words of another."""
    closing = swapper.segmenter.lcut(second, HMM=False)
    return next(swapper.segmenter.cut(first, HMM=False)) + "".join(closing[-rng.randint(1, 2) :])


def _splice(first: str, second: str, rng: Random) -> str:
    first_cuts, second_cuts = ([i + 1 for i, c in enumerate(text) if c in _CLAUSE_ENDS] for text in (first, second))
    opening = first[: rng.choice(first_cuts)] if first_cuts else first.rstrip("。") + "，"
    return opening + second[rng.choice([0, *second_cuts]) :]
