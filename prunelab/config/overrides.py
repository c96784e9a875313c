"""`key=value` arguments, read as Hydra reads them except that paths and names need no quotes."""

import csv
from itertools import product
from typing import Any, NamedTuple

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from prunelab.config.folder import SWITCHES
from prunelab.errors import PrunelabError

_TEXT = {"data", "target", "out", "name", "question", "cluster"}
_TEXT |= {f"read.{key}" for key in ("separator", "decimal", "thousands", "encoding", "sheet")}
_TEXT_LISTS = {"read.nominal", "read.drop", "read.missing"}


class Override(NamedTuple):
    key: str
    value: Any


def parse(arguments: list[str], multirun: bool) -> list[tuple[list[Override], str]]:
    """Each job's overrides, and a name for it made of the values that differ between jobs."""
    choices = [_choices(argument, multirun) for argument in arguments]
    swept = [len(options) > 1 for options in choices]
    return [
        (list(job), ",".join(_label(o) for o, varies in zip(job, swept, strict=True) if varies))
        for job in product(*choices)
    ]


def _label(override: Override) -> str:
    values = override.value if isinstance(override.value, list) else [override.value]
    return f"{override.key}={'+'.join(map(str, values))}"


def _choices(argument: str, multirun: bool) -> list[Override]:
    key, equals, text = argument.partition("=")
    key = key.strip().lstrip("+")
    if not equals or not key:
        raise PrunelabError(
            f"'{argument}' is not KEY=VALUE. Put quotes around an argument with spaces in it, "
            "and choose an experiment with +experiment=NAME."
        )
    if key in _TEXT_LISTS:
        inside = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        cells = next(csv.reader([inside], skipinitialspace=True), [])
        return [Override(key, [_text(cell.strip()) for cell in cells])]
    if key in _TEXT:
        several = multirun and key in ("data", "target") and _unquoted(text) == text
        parts = text.split(",") if several else [text]
        return [Override(key, None if part == "null" else _text(part)) for part in parts]

    try:
        parsed = OverridesParser.create().parse_override(f"key={text}")
    except HydraException:
        raise PrunelabError(
            f"Cannot read '{argument}'. Write a list without spaces, as in pruner=[none,rep], "
            "and put text with other marks in quotes."
        ) from None
    if parsed.is_sweep_override() and not multirun:
        raise PrunelabError(
            f"'{argument}' gives several values. For one study of them all, write {key}=[{text}]; "
            "for a run of each, add -m."
        )
    if not parsed.is_sweep_override():
        values = [parsed.value()]
    elif parsed.is_choice_sweep() or parsed.is_range_sweep():
        values = [
            OverridesParser.create().parse_override(f"key={choice}").value()
            for choice in parsed.sweep_string_iterator()
        ]
    else:
        raise PrunelabError(f"'{argument}': -m takes values with commas between, or range().")
    return [
        Override(f"{key}.enabled" if key in SWITCHES and isinstance(value, bool) else key, value)
        for value in values
    ]


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _text(text: str) -> str:
    return _unquoted(text).replace("${", r"\${")  # or OmegaConf would look it up
