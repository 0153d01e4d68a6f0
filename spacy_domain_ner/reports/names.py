"""When two mentions are spellings of one name."""

import re
from functools import lru_cache

from ..documents import Mention
from ..tagging.characters import DROPPED, fold_text

# Blanks, and the hyphen in P-101 or 101-A. One between two digits tells things apart, so it stays.
_NOISE = re.compile(rf"[\s{chr(DROPPED)}]|(?<=[a-z]) ?[-_‐‑]+(?= ?\d)|(?<=\d)[-_‐‑]+(?=[a-z])")
_ELEMENT = re.compile("[A-Z][a-z]")  # Co is not CO


@lru_cache(maxsize=100_000)
def spelling_key(text: str) -> str:
    """The same for P-101A, p101a and Ｐ１０１Ａ."""
    return text if _ELEMENT.fullmatch(text) else _NOISE.sub("", fold_text(text))


def standard_name(mention: Mention) -> str | None:
    """A chemical's canonical name or an ISO date or time, where the pipeline gave one."""
    match mention.label, mention.value:
        case "CHEM" | "MAT", {"name": str(name)}:
            return name
        case "DATE" | "TIME", str(iso) if "X" not in iso:
            return iso
    return None
