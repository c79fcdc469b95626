"""Child processes that tests stop with Ctrl-C."""

import signal


def hear_ctrl_c():
    """For `preexec_fn`. A test run that was started in the background passes on its deafness."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
