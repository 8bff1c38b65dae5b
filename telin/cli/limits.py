"""A `--max-` flag for each of the limits."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Annotated, Any

import typer

from telin.options import Limits

_HELP = {
    "file_mb": "The size of a PDF.",
    "pages": "The pages of a PDF.",
    "page_area": "The area of a page, in square inches.",
    "page_glyphs": "The glyphs on a page.",
    "table_cells": "The cells of a table.",
    "seconds": "The time to read one paper.",
    "memory_mb": "The memory of a worker, with its models.",
    "unpacked_mb": "The unpacked size of a taxonomy, alias, gold or id file.",
}
PAPER_LIMITS = tuple(name for name in _HELP if name != "unpacked_mb")


def with_limits(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Turns a command's parameter `limits` into the flags of the named limits, or of all."""
    chosen = [field for field in fields(Limits) if field.name in names or not names]

    def decorated(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_flags(**arguments: Any) -> None:
            limits = Limits(**{field.name: arguments.pop(f"max_{field.name}") for field in chosen})
            command(**arguments, limits=limits)

        flags = [
            inspect.Parameter(
                f"max_{field.name}",
                inspect.Parameter.KEYWORD_ONLY,
                default=field.default,
                annotation=Annotated[field.type, typer.Option(help=_HELP[field.name], rich_help_panel="Limits")],
            )
            for field in chosen
        ]
        kept = [one for one in inspect.signature(command).parameters.values() if one.name != "limits"]
        with_flags.__signature__ = inspect.Signature([*kept, *flags])  # type: ignore[attr-defined]
        with_flags.__annotations__ = {one.name: one.annotation for one in (*kept, *flags)}
        return with_flags

    return decorated
