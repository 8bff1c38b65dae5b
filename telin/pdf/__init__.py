"""The only code that opens a PDF. Coordinates are points from the top left of the page as a viewer shows it."""

from telin.pdf.document import Document, Page, open_pdf

__all__ = ["Document", "Page", "open_pdf"]
