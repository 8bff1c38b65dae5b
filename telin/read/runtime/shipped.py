"""Where the weights that the project trained lie."""

from pathlib import Path


def shipped_model(name: str) -> Path:
    """The folder of a shipped model: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[2]
    in_wheel = package / "_models"
    return (in_wheel if in_wheel.is_dir() else package.parent / "models") / name
