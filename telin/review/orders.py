"""The orders in which tables can be shown."""

from enum import StrEnum


class Order(StrEnum):
    INFLUENCE = "influence"
    """The results in doubt, and Eq. 6."""
    EQUATION_6 = "equation-6"
    LARGEST = "largest"
    RANDOM = "random"
