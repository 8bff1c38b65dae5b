"""Where the weights and the catalogue lie: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[2]


def shipped_model(name: str) -> Path:
    return _shipped("_models", "models") / name


def shipped_catalogue_folder() -> Path:
    return _shipped("_catalogue", "data/catalogue")


def _shipped(in_wheel: str, in_checkout: str) -> Path:
    return _PACKAGE / in_wheel if (_PACKAGE / in_wheel).is_dir() else _PACKAGE.parent / in_checkout
