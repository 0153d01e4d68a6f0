"""Named-entity recognition for Chinese industrial text, as spaCy components."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["DOMAINS", "InputError", "load"]

DOMAINS = ("hazop", "hotrolling", "accident")
SHIPPED_PIPELINES = Path(__file__).parent / "pipelines"


def load(name: str | Path, **overrides: Any) -> "Language":
    """Load a fast pipeline by its domain's name, or any pipeline by package name or folder.

    Keyword arguments go to `spacy.load`.
    """
    import spacy

    if name in DOMAINS:
        return spacy.load(SHIPPED_PIPELINES / name, **overrides)
    if not (spacy.util.is_package(str(name)) or (Path(name) / "config.cfg").is_file()):
        raise InputError(
            f"No pipeline called '{name}'. Use {', '.join(DOMAINS)}, an installed pipeline, or a pipeline's folder."
        )
    return spacy.load(name, **overrides)
