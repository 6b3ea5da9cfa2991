"""Reads a picture into a form that every provider takes."""

import io
from base64 import b64encode
from typing import TYPE_CHECKING, cast

from wakeful.cognition.types.attachments import Picture
from wakeful.cognition.types.errors import explain
from wakeful.memory.importers.items import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image as Opened

LONGEST_SIDE = 2048
MAX_BYTES = 3_500_000
MAX_PIXELS = 64_000_000
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")
_SENT_AS_THEY_ARE = ("PNG", "JPEG", "GIF", "WEBP")


def read_picture(data: bytes) -> tuple[Picture, int] | None:
    """The picture, and how many frames or pages the file has. None if it is in none of the `FORMATS`."""
    from PIL import Image, UnidentifiedImageError

    if b"\0" not in data:  # every format has one in its header, and text may well begin with "BM" or "GIF89a"
        return None
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Unreadable(f"it is over the limit of {MAX_PIXELS // 10**6} megapixels")
            frames = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)  # a camera's JPEG with a preview
            image.load()
            kind, is_small = image.format or "", max(image.size) <= LONGEST_SIDE and len(data) <= MAX_BYTES
            # EXIF may turn the picture, which providers ignore, and may say where it was taken.
            if not (kind in _SENT_AS_THEY_ARE and is_small and frames == 1 and not image.getexif()):
                kind, data = _saved_anew(image)
    except UnidentifiedImageError:
        return None
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        raise Unreadable(f"the picture is damaged or too large ({explain(error, 120)})") from error
    return Picture(media_type=f"image/{kind.lower()}", base64=b64encode(data).decode()), frames


def _saved_anew(image: "Opened") -> tuple[str, bytes]:
    """Upright and scaled down. A drawing or screenshot stays lossless and transparent if it then fits."""
    from PIL import Image, ImageOps

    upright = _in_eight_bits(ImageOps.exif_transpose(image)).convert("RGBA" if image.has_transparency_data else "RGB")
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if image.format not in ("JPEG", "MPO", "AVIF") or image.has_transparency_data:
        upright.save(saved := io.BytesIO(), "PNG")
        if saved.tell() <= MAX_BYTES:
            return "PNG", saved.getvalue()
    ground = Image.new("RGBA", upright.size, "silver")  # both white and black show on it
    flat = Image.alpha_composite(ground, upright.convert("RGBA")).convert("RGB")
    flat.save(saved := io.BytesIO(), "JPEG", quality=85)
    return "JPEG", saved.getvalue()


def _in_eight_bits(image: "Opened") -> "Opened":
    """Scans and X-rays have finer greys, which Pillow would clip to white or black. Their range is stretched to fit."""
    if image.mode[0] not in "IF":
        return image
    greys = image.convert("F")
    low, high = cast(tuple[float, float], greys.getextrema())
    return greys.point(lambda grey: (grey - low) * (255 / (high - low or 1))).convert("L")
