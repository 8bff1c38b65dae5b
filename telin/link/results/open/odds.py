"""The forests judge each column alone. These steps hold their odds to what a table shows as a whole."""

from collections.abc import Container, Hashable, Sequence

import numpy as np

from telin.link.results.learned.features import Vector, group_max, group_numbers, group_sum
from telin.link.results.open.options import NameOptions

_LEAST_TASK_ODDS, _FAINTEST_TASKS = 0.4, 0.1
_IN_THE_CAPTION, _AGAINST_THE_CAPTION = 0.6, 0.25
_COULD_BE_A_TASK, _OF_THE_LIKELIEST = 0.02, 0.08


def pooled(options: NameOptions, odds: Vector, alike: Sequence[Hashable]) -> Vector:
    """Each name's mean odds over the owners that are `alike`, so that these choose the same."""
    groups = group_numbers([(alike[owner], key) for owner, key in zip(options.owners, options.keys, strict=True)])
    return np.asarray(np.round(group_sum(odds, groups) / group_sum(np.ones(len(odds)), groups), 4))


def task_odds(options: NameOptions, odds: Vector, announced: Sequence[Container[str]]) -> Vector:
    """A paper has a task, even where no name looks much like one; and one that a caption opens with comes first."""
    if not len(odds):
        return odds
    features, owners = options.features, options.owners
    odds = np.maximum(odds, _LEAST_TASK_ODDS * odds / np.maximum(group_sum(odds, owners), _FAINTEST_TASKS))
    said = np.array([key in announced[owner] for owner, key in zip(owners, options.keys, strict=True)])
    said &= (features["name_words"] > 1) & (features["ends_as_a_task"] > 0)
    said &= odds >= np.maximum(_COULD_BE_A_TASK, _OF_THE_LIKELIEST * group_max(odds, owners))
    # A narrower name, "skeleton-based action recognition" for "action recognition", is not against the caption.
    keys, fits = np.array(options.keys), said.copy()
    for row in np.flatnonzero(said):
        fits |= (owners == owners[row]) & (np.char.find(keys, keys[row]) >= 0)
    best = group_max(odds * fits, owners)
    raised = odds * np.maximum(1, _IN_THE_CAPTION / np.maximum(best, _COULD_BE_A_TASK))
    return np.where(fits, raised, np.where(best > 0, odds * _AGAINST_THE_CAPTION, odds))
