"""The text of a file, gzipped or not, in any encoding."""

import gzip
import zlib
from pathlib import Path

import chardet

from prunelab.data import limits
from prunelab.errors import PrunelabError


def read_text(path: Path, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess."""
    data = _read_bytes(path)
    used = encoding or chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if used is None:
        raise PrunelabError(
            f"{path} does not look like text. If it is, name its encoding, "
            "as in read.encoding=utf-16-le."
        )
    try:
        text = data.decode(used).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(used, "replace").count("\n") + 1
        raise PrunelabError(
            f"{path}, line {line}: the text is not {used}. Name its encoding, "
            "as in read.encoding=cp1252."
        ) from None
    if encoding or used.lower().startswith(("ascii", "utf")):
        return text, []
    return text, [f"Decoded as {used}. If names look wrong, set read.encoding."]


def _read_bytes(path: Path) -> bytes:
    limits.check_text_bytes(str(path), path.stat().st_size)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    data = bytearray()
    try:
        with gzip.open(path) as file:
            while block := file.read(1 << 24):
                data += block
                limits.check_text_bytes(str(path), len(data))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise PrunelabError(f"{path} cannot be unpacked: {error}.") from None
    return bytes(data)
