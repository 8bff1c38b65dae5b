"""A folder of PDFs becomes leaderboards: the same as `telin run`."""

import sys

from telin.cli import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])
