"""Pictures to attach, and those that a prompt holds."""

import io
import random
from base64 import b64decode, b64encode
from pathlib import Path

from PIL import Image


def picture(name, size=(24, 16), **options):
    """Writes a picture of noise, which differs with the name, to the working folder."""
    Image.frombytes("RGB", size, random.Random(name).randbytes(size[0] * size[1] * 3)).save(name, **options)
    return Path(name)


def encoded(path):
    return b64encode(Path(path).read_bytes()).decode()


def pictures_in(prompt):
    blocks = (block for message in prompt if isinstance(message.content, list) for block in message.content)
    return [b64decode(block["base64"]) for block in blocks if block["type"] == "image"]


def opened(data):
    return Image.open(io.BytesIO(data))
