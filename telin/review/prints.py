"""A table as its PDF prints it, with the places of its cells."""

import base64

from telin.errors import TelinError, UnreadablePaperError
from telin.io.export.pictures import READ_BEFORE, table_picture, unchanged_file
from telin.io.export.site.tables import Json, ShownTable
from telin.read.pdf import open_pdf
from telin.review.session import Session
from telin.store.names import printable

_SHARPNESS = 1.75
"""Of the site's: this picture is zoomed further, and is never stored."""


def print_view(session: Session, paper: str, number: int) -> Json:
    subject = session.subject(paper, number)
    paths = [file.path for file in session.collection.files if file.sha256 == subject.anchor.sha256]
    if not (path := unchanged_file(paths, subject.anchor.sha256)):
        raise TelinError(
            f"{printable(paths[0])} has been moved or changed, so this is the table as it was read, not as it is "
            f"printed. `telin run` on the file's new place, with the same --out, brings the page back."
        )
    try:
        with open_pdf(path, READ_BEFORE) as document:
            picture = table_picture(document, subject.item.table, _SHARPNESS)
    except UnreadablePaperError as error:
        raise TelinError(f"{printable(path)}: {error}") from error
    shown = ShownTable(subject.item, picture)
    return shown.as_json() | {
        "picture": f"data:image/png;base64,{base64.b64encode(picture.png).decode()}",
        "cells": {f"{one.row},{one.col}": shown.marks(one.row, one.col) for one in subject.item.table.cells},
    }
