"""How Ctrl-C and SIGTERM end a command."""

import os
import signal
import sys


def _heeded() -> list[signal.Signals]:
    """A shell starts its background jobs with Ctrl-C ignored."""
    return [each for each in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(each) != signal.SIG_IGN]


def exit_after_clean_up_on_signal() -> None:
    """As an exception, a signal lets each job clean up and end its child processes."""

    def stop(number: int, _frame: object) -> None:
        # People and `timeout` send it twice, and a second exception would break off the clean-up.
        # Not SIG_IGN, which programs started from here would inherit.
        for each in _heeded():
            signal.signal(each, lambda *_: None)
        sys.exit(128 + number)

    for each in _heeded():
        signal.signal(each, stop)


def exit_at_once_on_signal() -> None:
    """For a command with nothing to clean up. Python runs no handler until Oxigraph's call returns."""
    from threading import Thread

    stops = _heeded()
    signal.pthread_sigmask(signal.SIG_BLOCK, stops)
    Thread(target=lambda: os._exit(128 + signal.sigwait(stops)), daemon=True).start()
