"""Colours that tell labels apart in a labelling tool."""

from collections.abc import Iterable
from colorsys import hls_to_rgb

_GOLDEN_TURN = 0.382  # keeps hues far apart however many there are


def label_colours(labels: Iterable[str]) -> dict[str, str]:
    colours = {}
    for number, label in enumerate(labels):
        channels = hls_to_rgb((0.6 + number * _GOLDEN_TURN) % 1, 0.38, 0.75)
        colours[label] = "#" + bytes(round(255 * channel) for channel in channels).hex()
    return colours
