"""recall@10 on LoCoMo with SQLite and a Chroma folder, and with Postgres and a Chroma server.

Usage: python benchmarks/backends.py DATA
WAKEFUL_DATABASE_URL must name an empty database, and WAKEFUL_CHROMA_URL a server.
"""

import os
import sys
import tempfile
from pathlib import Path

from datasets import read
from recall import measure, ours


def main(data: Path) -> None:
    servers = {name: os.environ.pop(f"WAKEFUL_{name.upper()}") for name in ("database_url", "chroma_url")}
    print("recall@10, and the median time of a search")
    with tempfile.TemporaryDirectory() as local, tempfile.TemporaryDirectory() as shared:
        systems = {
            "SQLite": ours(local),
            "Postgres": ours(shared, **servers),
            "SQLite, no embedder": ours(local, embedder="none"),
            "Postgres, no embedder": ours(shared, embedder="none", **servers),
        }
        measure(read(data, "locomo"), systems)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
