"""Short digests of text. They are stored, so the hash and each caller's size are part of the format."""

import hashlib


def digest(text: str, size: int) -> str:
    """`size` bytes, in hexadecimal."""
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=size).hexdigest()
