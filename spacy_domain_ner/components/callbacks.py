"""Callbacks for the [nlp] section of our configs."""

from collections.abc import Callable

from spacy.language import Language
from spacy.util import registry


@registry.callbacks("spacy_domain_ner.max_length.v1")
def create_max_length_callback(characters: int = 5_000_000) -> Callable[[Language], Language]:
    """Set `nlp.max_length`, which spaCy does not save."""

    def set_max_length(nlp: Language) -> Language:
        nlp.max_length = characters
        return nlp

    return set_max_length


@registry.callbacks("spacy_domain_ner.resolve_optimizer.v1")
def create_optimizer_resolver() -> Callable[[Language], Language]:
    """Fill in `${training.max_steps}` in the schedule, which `spacy debug` and `resume_training` read as it stands."""

    def resolve_optimizer(nlp: Language) -> Language:
        nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
        return nlp

    return resolve_optimizer
