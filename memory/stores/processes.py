"""Names a process, and tells whether it has died."""

import os
import socket
from functools import cache
from pathlib import Path

import psutil


def this_process() -> str:
    return f"{_machine()}:{os.getpid()}"


def has_died(process: str) -> bool:
    """Only a process on this machine can be known to be dead before its time runs out."""
    host, _, pid = process.rpartition(":")
    if host != _machine():
        return False
    try:
        return bool(psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


@cache
def _machine() -> str:
    """Where a process id means one thing. Machines and containers can share a host name, so that is not enough."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{socket.gethostname()}/{boot}/{Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:  # not Linux
        return socket.gethostname()
