"""How figures look: fonts, colours and widths, and the same bytes on every run."""

import textwrap
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from itertools import product
from typing import Any, NamedTuple

import matplotlib.style
import seaborn as sns
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from prunelab.reporting.grid import Level

WIDTHS = {"column": 3.3, "page": 6.5}  # inches
DPI = 200
INK, FAINT = "#222222", "#dddddd"

_FONTS = [
    "DejaVu Sans",  # comes with matplotlib; the others are for Chinese, Japanese and Korean
    "Microsoft YaHei",
    "Arial Unicode MS",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "PingFang SC",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
]
_MARKERS = "osD^vPX<>ph*"


class Look(NamedTuple):
    color: Any
    marker: str


# From seaborn's and Paul Tol's colour-blind palettes. No palette keeps fifteen colours apart for
# every reader, so near ones differ in their markers.
_LOOKS = {
    "none": Look("#444444", "o"),
    "none_holdout": Look("#949494", "s"),
    "pre": Look("#de8f05", "^"),
    "chi_square": Look("#ca9161", "v"),
    "rep": Look("#0173b2", "D"),
    "rep_bottom_up": Look("#56b4e9", "d"),
    "rule_post": Look("#029e73", "P"),
    "pessimistic": Look("#cc78bc", "<"),
    "minimum_error": Look("#999933", ">"),
    "critical_value": Look("#882255", "p"),
    "cost_complexity": Look("#332288", "h"),
    "cost_complexity_0se": Look("#aa4499", "H"),
    "error_based": Look("#d55e00", "X"),
    "c45_rules": Look("#117733", "*"),
    "shrinkage": Look("#cc6677", "8"),
    "equal_width": Look("#de8f05", "s"),
    "equal_frequency": Look("#56b4e9", "D"),
    "label_change": Look("#0173b2", "o"),
    "label_change_intervals": Look("#cc78bc", "v"),
    "mdlp": Look("#029e73", "^"),
    "gain": Look("#882255", "o"),
    "gain_ratio": Look("#44aa99", "s"),
    "gini": Look("#999933", "^"),
    "c45": Look("#d55e00", "X"),
}
_OTHER_LOOKS = [
    Look(*look)
    for look in product(["#ee3377", "#33bbee", "#663333", "#ccbb44", "#7777dd"], "osD^v<>")
]


def look_of(component: str) -> Look:
    """By name alone, so that a method looks the same in every figure of every experiment."""
    return _LOOKS.get(component) or _OTHER_LOOKS[zlib.crc32(component.encode()) % len(_OTHER_LOOKS)]


def looks(levels: Iterable[Level]) -> dict[str, Look]:
    """Variants of a component share its colour. An option's values run from dark to light."""
    listed = list(levels)
    shades = sns.color_palette("viridis", len(listed) + 1)
    found: dict[str, Look] = {}
    for shade, level in zip(shades, listed, strict=False):
        look = Look(shade, _MARKERS[len(found) % len(_MARKERS)])
        if level.component is not None:
            look = look_of(level.component)
        free = (Look(look.color, marker) for marker in look.marker + _MARKERS)
        found[level.name] = next((own for own in free if own not in found.values()), look)
    return found


def plain(text: str, width: int = 0) -> str:
    """Text that matplotlib shows as it is, in lines of at most `width` characters."""
    text = "".join(map(_drawable, text))
    if width:
        wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in text)
        text = textwrap.fill(text, max(width * len(text) // max(len(text) + wide, 1), 1))
    # A legend skips a label that starts with an underscore.
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


@contextmanager
def paper_style() -> Iterator[None]:
    """The report's look inside this block, whatever the caller's own settings."""
    settings = {
        "font.family": list(_fonts()),
        "font.size": 7.5,
        "axes.titlesize": 8,
        "legend.fontsize": 7,
        "legend.frameon": False,
        "legend.columnspacing": 1.2,
        "legend.handletextpad": 0.5,
        "xtick.labelsize": 7,
        "ytick.labelsize": 7,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "lines.linewidth": 1.1,
        "lines.markersize": 5,
        "lines.markeredgewidth": 0.6,
        "pdf.fonttype": 42,
        "svg.hashsalt": "prunelab",
    }
    for axis in ("xtick", "ytick"):
        settings |= {f"{axis}.major.width": 0.6, f"{axis}.major.size": 2.5}
    with matplotlib.style.context(["default", sns.axes_style("ticks"), settings]):
        yield


def new_figure(width: float, height: float) -> Figure:
    """A figure that pyplot does not know of, so that no window opens and no backend is chosen."""
    figure = Figure((width, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def render(figure: Figure) -> dict[str, bytes]:
    """PNG and PDF by file extension. Call it inside `paper_style`."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)  # or each format would lay it out again
    files = {}
    for kind, metadata in {"png": {"Software": None}, "pdf": {"CreationDate": None}}.items():
        buffer = BytesIO()
        figure.savefig(buffer, format=kind, metadata=metadata)
        files[kind] = buffer.getvalue()
    return files


@cache
def _fonts() -> tuple[str, ...]:
    installed = set(font_manager.get_font_names())  # naming an absent font floods the log
    return tuple(name for name in _FONTS if name in installed)


@cache
def _drawable(letter: str) -> str:
    if not letter.isprintable():
        return " "
    paths = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in _fonts())
    if letter.isascii() or any(FT2Font(path).get_char_index(ord(letter)) for path in paths):
        return letter
    return f"[U+{ord(letter):04X}]"
