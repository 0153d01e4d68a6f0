"""The configs of the papers' baselines, made from their families' by configs/variants.yml."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import srsly
from spacy.util import dot_to_dict, load_config
from thinc.api import Config

from ..errors import InputError

CONFIGS = Path(str(files("spacy_domain_ner.configs")))


@cache
def _catalogue() -> Any:
    return srsly.read_yaml(CONFIGS / "variants.yml")


def expand_groups(names: Iterable[str]) -> list[str]:
    """The variants that some names of variants and groups stand for, each once."""
    variants, groups = _catalogue()["variants"], _catalogue()["groups"]
    expanded = list(dict.fromkeys(member for name in names for member in groups.get(name, [name])))
    if unknown := [name for name in expanded if name not in variants]:
        raise InputError(f"No model called '{unknown[0]}'. Choose from {', '.join([*groups, *variants])}.")
    return expanded


def variant_config(name: str) -> Config:
    if name in _catalogue()["groups"]:
        raise InputError(f"{name} is a group. Name one of {', '.join(expand_groups([name]))}.")
    variant = _catalogue()["variants"][expand_groups([name])[0]]
    if "like" in variant:
        config = variant_config(variant["like"])
    else:
        config = load_config(CONFIGS / f"{variant['family']}.cfg", interpolate=False)
    layers = config["components"]["ner"]["model"]["layers"]
    for key, change in variant.get("layers", {}).items():
        if change is None:
            del layers[key]
        else:
            layers[key] = dict(change) if "@layers" in change else layers[key] | dict(change)
    return config.merge(dot_to_dict(dict(variant.get("settings", {}))))
