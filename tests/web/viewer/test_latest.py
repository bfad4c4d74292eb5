import subprocess
import sys

import pytest

ENDLESS = """
import os, signal, threading, time
from stumper.web.viewer.latest import Latest

def work():
    time.sleep(0.3)
    os.kill(os.getpid(), signal.SIGINT)
    threading.Event().wait()

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.siginterrupt(signal.SIGINT, False)  # As Polars leaves it.
try:
    latest = Latest({patience})
    latest.get("key", work)
    latest.wait()
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize("patience", [None, 0.01])
def test_ctrl_c_ends_a_wait_for_slow_work(patience):
    script = ENDLESS.format(patience=patience)
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=True)
    assert ended.stdout == "interrupted\n"
