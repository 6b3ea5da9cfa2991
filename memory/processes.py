"""Names a process, and tells whether it has died."""

import os
import socket

import psutil


def this_process() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def has_died(process: str) -> bool:
    """Only a process on this machine can be known to be dead before its time runs out."""
    host, _, pid = process.rpartition(":")
    if host != socket.gethostname():
        return False
    try:
        return bool(psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
