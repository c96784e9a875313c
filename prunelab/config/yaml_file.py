"""Read one config file, in any encoding, with names and paths as they are written."""

import io
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from prunelab.errors import PrunelabError

TEXT_KEYS = {"data", "target", "out", "name", "question", "cluster"}
TEXT_KEYS |= {f"read.{key}" for key in ("separator", "decimal", "thousands", "encoding", "sheet")}
TEXT_LIST_KEYS = {"read.nominal", "read.drop", "read.missing"}


def load(path: Path, experiment: bool) -> dict[str, Any]:
    try:
        text = _decode(path.read_bytes())
        if experiment and (root := yaml.compose(text, yaml.SafeLoader)):
            _keep_text(root, "")
            text = yaml.serialize(root, allow_unicode=True)
        settings: Any = OmegaConf.to_container(OmegaConf.load(io.StringIO(text)))
    except (OSError, UnicodeError, yaml.YAMLError, OmegaConfBaseException) as error:
        problem = getattr(error, "problem", None) or " ".join(str(error).split())
        mark = getattr(error, "problem_mark", None)
        place = f" (line {mark.line + 1})" if mark and "duplicate" not in problem else ""
        raise PrunelabError(f"{path} is not valid YAML: {problem}{place}.") from None
    if not isinstance(settings, dict):
        raise PrunelabError(f"{path} must hold settings, as `key: value`.")
    return settings


def _decode(raw: bytes) -> str:
    try:
        return raw.decode("utf-8-sig")
    except UnicodeError:
        import chardet

        return raw.decode(chardet.detect(raw)["encoding"] or "utf-8")


def _keep_text(node: yaml.Node, key: str) -> None:
    """YAML would read `target: no` as false, and `missing: [010]` as 8."""
    if isinstance(node, yaml.MappingNode):
        for name, value in node.value:
            _quote(name)
            _keep_text(value, f"{key}.{name.value}".lstrip("."))
    elif key in TEXT_KEYS | TEXT_LIST_KEYS:
        for each in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            if each is not node or not each.tag.endswith(":null"):
                _quote(each)


def _quote(node: yaml.Node) -> None:
    if isinstance(node, yaml.ScalarNode) and not node.tag.endswith(":merge"):
        node.tag, node.style = "tag:yaml.org,2002:str", '"'
