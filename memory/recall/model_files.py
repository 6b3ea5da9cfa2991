"""Finds a model's files, in a folder or a Hugging Face repository. The network is used only for what is not cached."""

import logging
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

LARGE_DOWNLOAD = 50_000_000
"""From this many bytes, a download is announced. The hub's own progress bar shows only in a terminal."""
log = logging.getLogger("wakeful.download")


def is_folder(model: str) -> bool:
    return Path(model).expanduser().is_dir()


def has_any(model: str, files: Sequence[str]) -> bool:
    """Whether one of these files is on disk."""
    return any(_on_disk(model, file) for file in files)


def first_of(model: str, files: Sequence[str]) -> str:
    """The first of these files that is on disk, or else the first that the hub has. Nothing is downloaded."""
    for file in files:
        if _on_disk(model, file):
            return file
    for file in files:
        if _size_on_hub(model, file) is not None:
            return file
    raise FileNotFoundError(f"it has no {' or '.join(dict.fromkeys(Path(file).name for file in files))}")


def fetch(model: str, file: str) -> Path:
    """The path of a file, which is downloaded if need be."""
    if path := _on_disk(model, file):
        return path
    from huggingface_hub import hf_hub_download

    if (size := _size_on_hub(model, file)) is None:
        raise FileNotFoundError(f"it has no {file}")
    if size >= LARGE_DOWNLOAD:
        log.warning("Downloading the embedder %s (%d MB). This happens only once.", model, round(size / 1e6))
    return Path(hf_hub_download(model, file))


def _on_disk(model: str, file: str) -> Path | None:
    folder = Path(model).expanduser() if is_folder(model) else _snapshot(model)
    return folder / file if folder and (folder / file).is_file() else None


def _snapshot(model: str) -> Path | None:
    """Its folder in the hub's cache. `try_to_load_from_cache` would import an HTTP client, which slows each start."""
    from huggingface_hub.constants import HF_HUB_CACHE

    cached = Path(HF_HUB_CACHE, f"models--{model.replace('/', '--')}")
    main = cached / "refs" / "main"
    return cached / "snapshots" / main.read_text().strip() if main.is_file() else None


def _size_on_hub(model: str, file: str) -> int | None:
    """In bytes, or None if the hub has no such file. With no network this fails at once, where a download retries."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    if is_folder(model):
        return None
    try:
        return get_hf_file_metadata(hf_hub_url(model, file)).size or 0
    except HfHubHTTPError as error:
        if error.response.status_code != HTTPStatus.NOT_FOUND:
            raise
        return None
