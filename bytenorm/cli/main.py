"""Choose a command, and end it cleanly."""

import io
import os
import signal
import sys
import time
from collections.abc import Sequence

_INTERRUPTED, _CLOSED_PIPE = 130, 141  # as a shell reports a death by those signals
_SECONDS_TO_CLEAN_UP = 5


class _Interrupts:
    """The first Ctrl-C ends the command. Another cuts short only a clean-up that takes too long."""

    def __init__(self) -> None:
        self.first: float | None = None

    def __call__(self, *_: object) -> None:
        if self.first is None:
            self.first = time.monotonic()
            raise KeyboardInterrupt
        if time.monotonic() - self.first > _SECONDS_TO_CLEAN_UP:
            os._exit(_INTERRUPTED)


def main(arguments: Sequence[str] | None = None) -> int:
    interrupts = _Interrupts()
    # A background job is started with Ctrl-C ignored, and should go on ignoring it.
    if listens := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupts)
    try:
        return _run(arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception:
        if interrupts.first is None:
            raise
        return _INTERRUPTED  # a library that is stopped while it loads raises an error of its own
    finally:
        if listens:
            is_ending = interrupts.first is not None
            signal.signal(
                signal.SIGINT, signal.SIG_IGN if is_ending else signal.default_int_handler
            )


def _run(arguments: Sequence[str] | None) -> int:
    # Imported here, where Ctrl-C is already in hand.
    from bytenorm.cli.commands import described, make_parser
    from bytenorm.errors import BytenormError

    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)
    args = make_parser().parse_args(arguments)
    # As an exception, so that unfinished files are cleaned up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except (BytenormError, OSError) as error:
        print(f"bytenorm: {described(error, args)}", file=sys.stderr)
        return 1
    return 0
