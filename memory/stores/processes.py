"""Identifies this process, and checks whether the process that holds a lease or a tool call has died."""

import os
import socket
from functools import cache
from pathlib import Path

import psutil


def this_process() -> str:
    return f"{_machine()}:{os.getpid()}"


def has_died(process: str) -> bool:
    """False for a process on another machine, which cannot be checked."""
    host, _, pid = process.rpartition(":")
    if host != _machine():
        return False
    try:
        return bool(psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


@cache
def _machine() -> str:
    """An id for this PID namespace. The host name is not enough, since machines and containers can share one."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{socket.gethostname()}/{boot}/{Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:  # not Linux
        return socket.gethostname()
