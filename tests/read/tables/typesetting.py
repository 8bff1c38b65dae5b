"""Small invented pages, typeset with reportlab. Coordinates are points from the top left."""

from contextlib import contextmanager
from pathlib import Path

import reportlab
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 612, 792
PITCH = 12
PROSE = (
    "We compare the proposed method with several strong baselines on two benchmarks and find that it is better in most "
    "of the settings, which suggests that the gains come from the new objective and not from longer training. "
)
HEADER = ["Model", "Dev", "Test"]
BODY = [["Alder", "71.2", "70.4"], ["Birch (ours)", "77.3", "76.9"], ["Cedar", "68.0", "67.5"]]
SCORES = [HEADER, *BODY]

pdfmetrics.registerFont(TTFont("Vera", Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))


class Paper:
    def __init__(self, path, **options):
        self.path = path
        self.canvas = Canvas(str(path), pagesize=(WIDTH, HEIGHT), **options)

    def text(self, x, y, text, *, font="Times-Roman", size=9, align="l", angle=0):
        """Returns where the text ends."""
        width = pdfmetrics.stringWidth(text, font, size)
        self.canvas.saveState()
        self.canvas.translate(x, HEIGHT - y)
        self.canvas.rotate(angle)
        self.canvas.setFont(font, size)
        start = -{"l": 0, "c": width / 2, "r": width}[align]
        self.canvas.drawString(start, 0, text)
        self.canvas.restoreState()
        return x + start + width

    def rule(self, left, top, right, bottom=None):
        self.canvas.setLineWidth(0.5)
        self.canvas.line(left, HEIGHT - top, right, HEIGHT - (bottom or top))

    def shade(self, left, top, right, bottom, grey=0.85):
        self.canvas.saveState()
        self.canvas.setFillGray(grey)
        self.canvas.rect(left, HEIGHT - bottom, right - left, bottom - top, stroke=0, fill=1)
        self.canvas.restoreState()

    def row(self, xs, y, texts, **style):
        """The first cell starts at its x, and the others are centred on theirs."""
        for index, (x, text) in enumerate(zip(xs, texts, strict=True)):
            if text:
                self.text(x, y, text, align="c" if index else "l", **style)

    def table(self, left, top, rows=SCORES, *, ruled=True, step=50, **style):
        """Rules above, under the header and below. Returns the bottom."""
        xs = [left + 6, *(left + 50 + step * column for column in range(1, len(rows[0])))]
        for index, texts in enumerate(rows):
            self.row(xs, top + 11 + PITCH * index + (4 if index else 0), texts, **style)
        bottom = top + PITCH * len(rows) + 8
        for y in (top, top + 16, bottom) if ruled else ():
            self.rule(left, y, xs[-1] + step / 2)
        return bottom

    def prose(self, top, lines, left=72, width=468):
        words = (PROSE * lines).split()
        for index in range(lines):
            line = words.pop(0)
            while pdfmetrics.stringWidth(f"{line} {words[0]}", "Times-Roman", 10) < width:
                line += " " + words.pop(0)
            self.text(left, top + PITCH * index, line, size=10)

    def captioned(self, y, text="Table 1: Accuracy on the two splits.", left=190):
        """A caption, then prose to the foot of the page."""
        self.text(left, y, text, size=10)
        self.prose(y + 34, int(690 - y) // PITCH)

    @contextmanager
    def sideways(self):
        """What is set inside reads from the foot of the page upwards, its top at the left edge."""
        self.canvas.saveState()
        self.canvas.translate(HEIGHT, 0)
        self.canvas.rotate(90)
        yield
        self.canvas.restoreState()

    def next_page(self):
        self.canvas.showPage()

    def save(self):
        self.canvas.save()
        return self.path


def raw_pdf(path, content, fonts="", objects=(), info="<< >>", filters=""):
    """A page from a content stream. `objects` are numbered from 6."""
    bodies = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] /Contents 4 0 R /Resources << /Font << "
        f"/Times << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >> {fonts} >> >> >>",
        stream(content, filters),
        info,
        *objects,
    ]
    text, offsets = "%PDF-1.4\n", []
    for number, body in enumerate(bodies, 1):
        offsets.append(len(text))
        text += f"{number} 0 obj\n{body}\nendobj\n"
    places = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    trailer = f"trailer\n<< /Size {len(bodies) + 1} /Root 1 0 R /Info 5 0 R >>\nstartxref\n{len(text)}\n%%EOF\n"
    path.write_bytes(f"{text}xref\n0 {len(bodies) + 1}\n0000000000 65535 f \n{places}{trailer}".encode("latin-1"))
    return path


def stream(content, filters=""):
    return f"<< /Length {len(content)} /Filter [{filters}] >>\nstream\n{content}\nendstream"
