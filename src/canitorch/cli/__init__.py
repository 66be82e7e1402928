"""Arguments and printing, no logic."""

import signal
import sys

EXIT_INTERRUPTED = 130


def main() -> None:
    """Takes the signals before anything slow is imported."""
    try:
        for ending in (signal.SIGINT, signal.SIGTERM):  # a background job has SIGINT ignored
            signal.signal(ending, signal.default_int_handler)
        from canitorch.cli.app import run

        run()
    except BaseException as error:
        # Python wraps an interrupt that lands in the making of a class or a compiled module.
        if not any(isinstance(e, KeyboardInterrupt) for e in (error, error.__cause__)):
            raise
        print("Interrupted.", file=sys.stderr)
        sys.exit(EXIT_INTERRUPTED)
