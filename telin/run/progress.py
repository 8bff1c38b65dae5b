"""How a run tells its caller how far it is."""

from collections.abc import Callable

OnProgress = Callable[[int, int], None]
"""Called with the papers read so far, and the papers to read."""


def unwatched(done: int, total: int) -> None:
    """The progress callback of a caller who wants none."""
