"""`telin evaluate speed`: a cold run beside other programs, on the same papers."""

PEERS = ("pdfplumber", "gmft")
