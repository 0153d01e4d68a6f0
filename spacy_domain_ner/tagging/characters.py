"""What the models read: each character folded to one plain character, or dropped."""

import sys
import unicodedata

import numpy as np

DROPPED = 1  # code 0 is padding
NEWLINE = ord("\n")
SPACE = ord(" ")

_LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_LOOKALIKES = dict(zip("“”‘’—–−―…∕｡〜・•", "\"\"''----./。~··", strict=True))
_CIRCLED = range(0x2460, 0x2500)  # ① numbers an item; folded to 1 it would read as part of a name
_DINGBATS = range(0x2600, 0x27C0)
_EMOJI = range(0x1F000, 0x1FB00)

_folded_codes = np.zeros(sys.maxunicode + 1, dtype=np.int32)  # filled as characters are met


def fold(char: str) -> str:
    """The plain form of a character (half-width, lower case, no accent), or "" if it carries no meaning."""
    category = unicodedata.category(char)
    if char in _LINE_BREAKS:
        return "\n"
    if category in ("Cf", "Mn", "Me") or ord(char) in _EMOJI or ord(char) in _DINGBATS:
        return ""
    if char.isspace() or category == "Cc":
        return " "
    if ord(char) in _CIRCLED:
        return char
    plain = "".join(c for c in unicodedata.normalize("NFKD", char).lower() if not unicodedata.combining(c))
    return _LOOKALIKES.get(char) or (plain if len(plain) == 1 else char.lower()[0])


def folded_codes(text: str) -> np.ndarray:
    """One folded code point for each character of `text`, with DROPPED for those that the models skip."""
    raw = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.int32)
    codes = _folded_codes.take(raw)
    if not codes.all():
        for code in np.unique(raw[codes == 0]).tolist():
            _folded_codes[code] = ord(fold(chr(code)) or chr(DROPPED))
        codes = _folded_codes.take(raw)
    return codes


def text_from_codes(codes: np.ndarray) -> str:
    return codes.astype("<i4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def fold_text(text: str) -> str:
    """`text` folded one character to one character, so offsets are kept. Skipped characters become U+0001."""
    return text_from_codes(folded_codes(text))
