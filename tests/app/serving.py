"""Run the reader in a process of its own."""

import os
import subprocess
import time
import urllib.request
from contextlib import contextmanager


@contextmanager
def serving(command, port, **environment):
    with subprocess.Popen(command, env=os.environ | environment) as server:
        try:
            while server.poll() is None:
                try:
                    urllib.request.urlopen(url := f"http://127.0.0.1:{port}/").close()
                    break
                except OSError:
                    time.sleep(0.2)
            assert server.poll() is None
            yield url
        finally:
            server.terminate()
