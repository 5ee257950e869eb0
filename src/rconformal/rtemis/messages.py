"""Progress lines, in rtemis's manner."""

import sys
import time


def note(text: str, verbosity: int) -> None:
    """Write one timestamped line to stderr, unless ``verbosity`` is 0 or less."""
    if verbosity > 0:
        print(time.strftime("%Y-%m-%d %H:%M:%S"), text, file=sys.stderr)
