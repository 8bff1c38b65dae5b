"""Where columns stand a mere space apart, cells show by being centred on those above and below them."""

import numpy as np

from telin.read.tables.evidence import Array, Evidence

LONGEST_RUN = 6
NEAR_EMS = 0.75
CENTRED_EMS = 0.025


def describe_runs(left: Array, right: Array, numeric: Array, gaps: Array, ems: Array, em: float) -> Evidence:
    """For each gap, how well the best run of words is centred that ends at it, starts at it, or crosses it."""
    following = np.full(len(left), -1)
    near = gaps[ems < NEAR_EMS]
    following[near[:, 0]] = near[:, 1]
    # Row n holds the last word of each run of n + 1 words, by its first word, or -1.
    lasts = [np.arange(len(left))]
    while len(lasts) < LONGEST_RUN and (lasts[-1] >= 0).any():
        lasts.append(np.where(lasts[-1] >= 0, following[lasts[-1]], -1))
    last = np.array(lasts)
    centres = (left + right[last]) / 2
    evidence: Evidence = {}
    for name, anchors, own in (("runs", centres[last >= 0], 1), ("numbers", centres[0, numeric], 0)):
        ordered, reach = np.sort(anchors), CENTRED_EMS * em
        mates = np.searchsorted(ordered, centres + reach) - np.searchsorted(ordered, centres - reach) - own
        mates[0] -= numeric * (1 - own)
        fit = np.log1p(np.where(last >= 0, mates, 0))
        ending, crossing = np.zeros(len(left) + 1), np.zeros(len(left) + 1)
        np.maximum.at(ending, last, fit)
        longer = np.maximum.accumulate(fit[::-1])[::-1]
        np.maximum.at(crossing, last[:-1], longer[1:])
        evidence |= {
            f"left_on_{name}": ending[gaps[:, 0]],
            f"right_on_{name}": longer[0, gaps[:, 1]],
            f"across_on_{name}": crossing[gaps[:, 0]],
        }
    return evidence
