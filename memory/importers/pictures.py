"""Reads a picture into a form that every provider takes."""

import io
from base64 import b64encode
from typing import TYPE_CHECKING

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
    """Upright and scaled down. A drawing or screenshot stays lossless if it then fits."""
    from PIL import Image, ImageOps

    is_photo = image.format in ("JPEG", "MPO", "AVIF")
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    for kind in ("JPEG",) if is_photo else ("PNG", "JPEG"):
        flat.save(saved := io.BytesIO(), kind, quality=85)
        if saved.tell() <= MAX_BYTES:
            break
    return kind, saved.getvalue()
