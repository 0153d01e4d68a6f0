"""Merge the matches that rules and gazetteers proposed with the model's entities."""

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..rules.merge import check_policy
from .sources import PROPOSALS, merge_into


@Language.factory(
    "merge_sources",
    assigns=["doc.ents"],
    default_config={"policies": {}, "default": "model_first", "unconfirmed": 1.0},
)
def make_merge_sources(
    nlp: Language, name: str, policies: dict[str, str], default: str, unconfirmed: float
) -> "MergeSources":
    if not 0 <= unconfirmed <= 1:
        raise InputError("merge_sources needs `unconfirmed` between 0 and 1.")
    return MergeSources(policies, default, unconfirmed)


class MergeSources:
    """Applies each label's policy. A match that the model did not find has its confidence scaled by `unconfirmed`."""

    def __init__(self, policies: dict[str, str], default: str, unconfirmed: float) -> None:
        self.policies = {label: check_policy(policy) for label, policy in policies.items()}
        self.default = check_policy(default)
        self.unconfirmed = unconfirmed

    def __call__(self, doc: Doc) -> Doc:
        matches = doc.user_data.pop(PROPOSALS, ())
        if matches or "rules_only" in (self.default, *self.policies.values()):
            merge_into(doc, matches, self.policies, self.default, self.unconfirmed, keep_earlier_rules=True)
        return doc
