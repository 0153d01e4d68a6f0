"""Errors whose messages are written for users."""

from importlib.util import find_spec


class InputError(ValueError):
    """A file, setting or argument is wrong. The message names the cause and the remedy."""


class TrainingDiverged(RuntimeError):
    """The loss or a gradient stopped being finite. Raised before any weight is updated."""

    def __init__(self) -> None:
        super().__init__(
            "Training diverged: the loss or its gradient is not finite. No weights were changed by this step. "
            "Lower training.optimizer.learn_rate and train again."
        )


def require_extra(extra: str, *modules: str) -> None:
    """Raise an ImportError that says how to install `extra`, if any of its modules is missing."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise ImportError(
            f"This needs {', '.join(missing)}, from the [{extra}] extra of spacy-domain-ner. Install it with "
            f"`pip install '.[{extra}]'` in the source folder, or "
            f"`pip install --find-links packages 'spacy-domain-ner[{extra}]'` from built wheels."
        )
