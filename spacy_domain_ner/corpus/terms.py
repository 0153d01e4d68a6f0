"""Term lists: one `name<TAB>LABEL` a line."""

from collections import defaultdict
from pathlib import Path

from ..errors import InputError
from ..textfiles import read_lines


def read_terms(path: Path) -> dict[str, list[str]]:
    """The names under each label, from one list or from every .txt list in a folder."""
    terms = defaultdict(list)
    for file in sorted(path.glob("*.txt")) if path.is_dir() else [path]:
        for number, line in enumerate(read_lines(file), 1):
            match line.strip().rsplit(maxsplit=1):
                case [name, label]:
                    terms[label].append(name)
                case [_]:
                    raise InputError(f"{file}, line {number}: expected a name, a tab and a label.")
    return dict(terms)
