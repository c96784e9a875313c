"""`key=value` arguments, read as Hydra reads them except that paths and names need no quotes."""

import csv
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from prunelab.config.folder import SWITCHES
from prunelab.config.yaml_file import TEXT_KEYS, TEXT_LIST_KEYS
from prunelab.errors import PrunelabError

MAX_JOBS = 1000


class Override(NamedTuple):
    key: str
    value: Any


def parse(arguments: list[str], multirun: bool) -> list[tuple[list[Override], str]]:
    """Each job's overrides, and a name for it made of the values that differ between jobs."""
    choices = [_choices(argument, multirun) for argument in arguments]
    if prod(map(len, choices)) > MAX_JOBS:
        raise PrunelabError(f"-m makes at most {MAX_JOBS:,} runs. A list sweeps within one run.")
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
    if key in TEXT_LIST_KEYS:
        inside = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        cells = next(csv.reader([inside], skipinitialspace=True), [])
        return [Override(key, [_text(cell.strip()) for cell in cells])]
    if key in TEXT_KEYS:
        several = multirun and key in ("data", "target") and _unquoted(text) == text
        parts = text.split(",") if several else [text]
        return [Override(key, None if part == "null" else _text(part)) for part in parts]

    values = _values(argument, text)
    if len(values) > 1 and not multirun:
        listed = ",".join(map(str, values[:20])) if text.startswith("range(") else text
        raise PrunelabError(
            f"'{argument}' gives several values. For one study of them all, write "
            f"{key}=[{listed}]; for a run of each, add -m."
        )
    return [
        Override(f"{key}.enabled" if key in SWITCHES and isinstance(value, bool) else key, value)
        for value in values
    ]


def _values(argument: str, text: str) -> list[Any]:
    parser = OverridesParser.create()
    try:
        parsed = parser.parse_override(f"key={text}")
        if not parsed.is_sweep_override():
            return [parsed.value()]
        choices = islice(parsed.sweep_string_iterator(), MAX_JOBS + 1)
        if values := [parser.parse_override(f"key={choice}").value() for choice in choices]:
            return values
    except HydraException:
        pass
    raise PrunelabError(
        f"Cannot read '{argument}'. Write a list without spaces, as in pruner=[none,rep], "
        "and put text with other marks in quotes."
    )


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _text(text: str) -> str:
    return _unquoted(text).replace("${", r"\${")  # or OmegaConf would look it up
