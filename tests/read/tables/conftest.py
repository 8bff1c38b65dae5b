import pytest

from telin.read.layout.detector import load_detector
from telin.read.pdf import open_pdf
from telin.read.tables.continued import join_continued
from telin.read.tables.reader import load_table_reader
from tests.read.tables.typesetting import Paper


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path / "paper.pdf")


@pytest.fixture(scope="session", params=["with the layout model", "by rules and captions alone"])
def read(request):
    """Reads a PDF's tables with the default splitter."""
    detect = load_detector().detect if request.param == "with the layout model" else lambda _: ()
    reader = load_table_reader()

    def read_tables(path):
        with open_pdf(path) as document:
            return join_continued([table for page in document.pages() for table in reader.read(page, detect(page))])

    return read_tables
