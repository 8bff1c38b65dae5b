"""The only code that opens a PDF. Coordinates are points from the top left of the page as a viewer shows it."""

from telin.read.pdf.document import Document, open_pdf
from telin.read.pdf.page import Page

__all__ = ["Document", "Page", "open_pdf"]
