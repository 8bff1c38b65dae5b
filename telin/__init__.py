"""Turn a folder of machine-learning papers into leaderboards. These names are the whole public interface."""

from telin.api import Extraction, extract, load
from telin.errors import TelinError

__all__ = ["Extraction", "TelinError", "extract", "load"]
