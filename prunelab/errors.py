"""Errors that a user can mend. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class PrunelabError(ValueError):
    """Bad input. The message names the cause and, where there is one, the way out."""


def unknown(kind: str, name: object, choices: Iterable[object]) -> PrunelabError:
    """The error for a misspelt name, with the nearest right one."""
    names = [str(choice) for choice in choices]
    by_lower = {choice.lower(): choice for choice in names}
    close = get_close_matches(str(name).lower(), by_lower, n=1, cutoff=0.5)
    hint = f" Did you mean '{by_lower[close[0]]}'?" if close else ""
    listed = ", ".join(names[:60]) + (", ..." if len(names) > 60 else "")
    return PrunelabError(
        f"Unknown {kind} '{name}'.{hint}" + (f" Choose from: {listed}." if names else "")
    )
