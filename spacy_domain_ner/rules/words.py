"""jieba's words and parts of speech, for the few characters around a candidate match."""

import sys
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

Word = tuple[int, int, str]  # start, end, part of speech

_CONTEXT = 3
_EXTENSION = "rjieba.rjieba"


@cache
def _jieba() -> Any:
    """A segmenter of our own, so that words which other code adds cannot change results."""
    # `import rjieba` also builds a shared segmenter, which would double the start-up time and the memory.
    if _EXTENSION not in sys.modules:
        package = find_spec("rjieba")
        spec = package and PathFinder.find_spec(_EXTENSION, package.submodule_search_locations)
        if not (spec and spec.loader):
            raise ImportError("The rules need rjieba. Install it with `pip install rjieba`.")
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
        sys.modules[_EXTENSION] = module
    return sys.modules[_EXTENSION].Jieba()


def words_over(text: str, start: int, end: int) -> list[Word]:
    """The words that hold `text[start:end]`. The first and last may reach beyond it."""
    position, words = max(start - _CONTEXT, 0), []
    for word, tag in _jieba().tag(text[position : end + _CONTEXT], False):
        following = position + len(word)
        if following > start:
            words.append((position, following, tag))
            if following >= end:
                break
        position = following
    return words
