"""Compose the config with Hydra, refusing the misspellings that Hydra lets pass."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from prunelab.components import CONF
from prunelab.config.folder import GROUPS, ConfigFolder
from prunelab.config.overrides import Override
from prunelab.errors import PrunelabError, unknown


def compose(overrides: list[Override], folder: ConfigFolder) -> dict[str, Any]:
    """The resolved config as plain data."""
    selected = {
        key: folder.selection(key, value)
        for key, value in overrides
        if key in (*GROUPS, "experiment") and not isinstance(value, dict)
    }
    experiments = selected.pop("experiment", [])
    if len(experiments) > 1:
        raise PrunelabError("Name one experiment, or run several with -m +experiment=a,b.")
    where = f"{folder.path('experiment', experiments[0])}: " if experiments else ""
    settings = [o for o in overrides if o.key not in selected and o.key != "experiment"]
    try:
        config = _compose(experiments, selected, folder)
        _check_keys([*config], where)
        _drop_deselected(config, experiments, folder, where)
        OmegaConf.set_struct(config, False)
        for key, value in settings:
            _check_override(config, key, folder)
            OmegaConf.update(config, key, value, merge=isinstance(value, dict))
        config.name = config.name or (experiments[0] if experiments else "default")
        return dict(OmegaConf.to_container(config, resolve=True))  # type: ignore[arg-type]
    except (HydraException, OmegaConfBaseException, TypeError) as error:
        raise PrunelabError(where + " ".join(str(error).split("\n\n")[0].split())) from None


def _compose(
    experiments: list[str], selected: dict[str, list[str]], folder: ConfigFolder
) -> DictConfig:
    def quoted(text: str) -> str:
        return QuotedString(text, Quote.single).with_quotes()

    with TemporaryDirectory() as staged:
        arguments = [f"hydra.searchpath=[{quoted(f'file://{staged}')}]"]
        for name in experiments:
            arguments.append(f"+experiment={quoted(name)}")
            try:
                folder.stage(Path(staged), "experiment", name)
            except PrunelabError as error:
                path = str(folder.path("experiment", name))
                raise (error if path in str(error) else PrunelabError(f"{path}: {error}")) from None
        for group, names in selected.items():
            arguments.append(f"{group}=[{','.join(map(quoted, names))}]")
            for name in names:
                folder.stage(Path(staged), group, name)
        # The caller may be a Hydra application itself.
        outer = GlobalHydra.instance().hydra
        GlobalHydra.instance().clear()
        try:
            with hydra.initialize_config_dir(str(CONF.resolve()), version_base="1.3"):
                return hydra.compose("config", arguments)
        finally:
            GlobalHydra.instance().hydra = outer


def _dotted(node: Any, prefix: str = "") -> Iterator[str]:
    for key, value in node.items():
        yield f"{prefix}{key}"
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")


def _check_keys(keys: list[Any], where: str) -> None:
    base: Any = OmegaConf.to_container(OmegaConf.load(CONF / "config.yaml"))
    del base["defaults"]
    for key in keys:
        if str(key).split(".")[0] not in (*GROUPS, *base):
            choices = [*GROUPS, "experiment", *_dotted(base)]
            if nested := [choice for choice in choices if choice.endswith(f".{key}")]:
                raise PrunelabError(f"{where}Unknown key '{key}'. Did you mean '{nested[0]}'?")
            wrong = key.split(".")[0] if str(key).count(".") > 1 else key
            raise PrunelabError(f"{where}{unknown('key', wrong, choices)}")


def _drop_deselected(
    config: DictConfig, experiments: list[str], folder: ConfigFolder, where: str
) -> None:
    """An experiment's options for a component stay behind when the user chooses others."""
    OmegaConf.set_struct(config, False)
    for group in GROUPS:
        for name, options in list(config[group].items_ex(resolve=False)):
            if isinstance(options, DictConfig) and "_target_" in options:
                continue
            try:
                path = folder.path(group, name)
            except PrunelabError as error:
                raise PrunelabError(f"{where}{error}") from None
            if "_target_" not in folder.read(group, name):
                raise PrunelabError(f"{path} needs `_target_: MODULE.CLASS`.")
            if name not in folder.offered(experiments, group):
                raise PrunelabError(f"{where}{not_selected(group, name)}")
            del config[group][name]


def not_selected(group: str, name: str) -> PrunelabError:
    return PrunelabError(
        f"{group}.{name} is given options, but is not in this run. Add it to {group}=[...]."
    )


def _check_override(config: DictConfig, key: str, folder: ConfigFolder) -> None:
    _check_keys([key], "")
    group, _, rest = key.partition(".")
    if group in GROUPS and rest:
        name = rest.split(".")[0]
        if owners := [own for own, options in config[group].items() if rest in options]:
            raise PrunelabError(f"Unknown key '{key}'. Did you mean '{group}.{owners[0]}.{rest}'?")
        folder.path(group, name)
        if name not in config[group]:
            raise not_selected(group, name)
