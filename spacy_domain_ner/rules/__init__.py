"""Rules, word lists and normalised values: plain text in, offsets or values out. Knows nothing of spaCy."""

from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
