"""Run the product as a user does."""

import os
import socket
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def python(*arguments, stdin=b"", executable=sys.executable, cwd=None, **environment):
    command = [executable, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | environment, cwd=cwd, timeout=400)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
    return done


def guji(*arguments, **options):
    return python("-m", "guji_hf", *arguments, **options)


def free_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


def launch_two(*arguments):
    launcher = ["accelerate.commands.launch", "--multi_gpu", "--num_processes", 2, "--main_process_port", free_port()]
    return python("-m", *launcher, *arguments, GLOO_SOCKET_IFNAME="lo", CUDA_VISIBLE_DEVICES="")


def assert_refused(done, *words):
    assert done.returncode != 0
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert all(word in done.stderr for word in words), done.stderr
