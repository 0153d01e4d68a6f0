"""Merge the matches that rules and gazetteers proposed with the model's entities."""

import re

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..rules.merge import check_policy
from .entities import add_entities, extension_key
from .sources import PROPOSALS, merge_into
from .tokenizer import text_of


@Language.factory(
    "merge_sources",
    assigns=["doc.ents"],
    default_config={"policies": {}, "default": "model_first", "unconfirmed": 1.0, "tails": {}},
)
def make_merge_sources(
    nlp: Language,
    name: str,
    policies: dict[str, str],
    default: str,
    unconfirmed: float,
    tails: dict[str, str],
) -> "MergeSources":
    if not 0 <= unconfirmed <= 1:
        raise InputError("merge_sources needs `unconfirmed` between 0 and 1.")
    return MergeSources(policies, default, unconfirmed, tails)


class MergeSources:
    """Applies each label's policy. A match that the model did not find has its confidence scaled by `unconfirmed`."""

    def __init__(self, policies: dict[str, str], default: str, unconfirmed: float, tails: dict[str, str]) -> None:
        self.policies = {label: check_policy(policy) for label, policy in policies.items()}
        self.default = check_policy(default)
        self.unconfirmed = unconfirmed
        self.tails = {label: re.compile(pattern) for label, pattern in tails.items()}

    def __call__(self, doc: Doc) -> Doc:
        for label, tail in self.tails.items():
            if tail.search(text_of(doc)):
                _cut_off(doc, label, tail)
        matches = doc.user_data.pop(PROPOSALS, ())
        if matches or "rules_only" in (self.default, *self.policies.values()):
            merge_into(doc, matches, self.policies, self.default, self.unconfirmed, keep_earlier_rules=True)
        return doc


def _cut_off(doc: Doc, label: str, tail: re.Pattern[str]) -> None:
    """Shorten the model's entities of this label that end in `tail`."""
    kept, shortened = [], []
    for span in doc.ents:
        start, end = span.start_char, span.end_char
        key = extension_key("confidence", start, end)
        cuts = [match.start() for match in tail.finditer(text_of(doc), start + 1, end) if match.end() == end]
        if cuts and span.label_ == label and key in doc.user_data:
            shortened.append((start, cuts[0], label, doc.user_data.pop(key)))
        else:
            kept.append(span)
    doc.set_ents(kept)
    add_entities(doc, shortened)
