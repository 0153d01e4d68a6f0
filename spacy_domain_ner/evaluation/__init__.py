"""How well a pipeline finds labelled entities, and where it goes wrong."""

from .comparison import Evaluation, evaluate
from .page import write_evaluation_page

__all__ = ["Evaluation", "evaluate", "write_evaluation_page"]
