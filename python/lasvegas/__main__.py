"""`python -m lasvegas` is the command, for an environment whose scripts are not on the PATH."""

import os
import signal
import subprocess
import sys

from ._command import executable

if __name__ == "__main__":
    command = [executable(), *sys.argv[1:]]
    if os.name == "posix":
        os.execvp(command[0], command)
    # The command gets Ctrl-C too, and must have time to save its rows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(subprocess.call(command))
