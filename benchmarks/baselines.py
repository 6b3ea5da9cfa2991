"""What recall is compared with: keyword search done well, and a plain vector store."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from datasets import Conversation
from wakeful.cognition.language.words import STOP_WORDS, words
from wakeful.memory.recall.embedders import DEFAULT_EMBEDDER
from wakeful.memory.recall.local_embedder import LocalEmbedder

Search = Callable[[str], list[str]]
"""From a question to the ids of its first ten hits."""


@contextmanager
def keywords(conversation: Conversation) -> Iterator[Search]:
    """FTS5's BM25 with Porter stemming and stop words, the speaker and date in the text, and Chinese in pairs."""
    records = conversation.records
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize='porter unicode61')")
        for number, record in enumerate(records):
            text = f"{record.get('speaker', '')} {record['time']:%d %B %Y} {record['text']}".replace(" 0", " ", 1)
            db.execute("INSERT INTO texts(rowid, text) VALUES (?, ?)", (number, " ".join(words(text))))

        def search(question: str) -> list[str]:
            wanted = " OR ".join(f'"{word}"' for word in dict.fromkeys(words(question)) if word not in STOP_WORDS)
            found = db.execute("SELECT rowid FROM texts(?) ORDER BY rank LIMIT 10", (wanted or '""',))
            return [records[number]["id"] for (number,) in found]

        yield search


@contextmanager
def chroma(conversation: Conversation) -> Iterator[Search]:
    """One vector for each record, of its first 128 tokens, from the same model as ours."""
    import chromadb

    embedder, records = LocalEmbedder(DEFAULT_EMBEDDER), conversation.records
    client = chromadb.EphemeralClient(chromadb.Settings(anonymized_telemetry=False))
    collection = client.create_collection(re.sub(r"[^\w-]", "", conversation.name), embedding_function=None)
    for at in range(0, len(records), 1000):
        batch = records[at : at + 1000]
        texts = (": ".join(filter(None, [record.get("speaker"), record["text"]])) for record in batch)
        collection.upsert([record["id"] for record in batch], [embedder.query(text).vector for text in texts])
    yield lambda question: collection.query([embedder.query(question).vector], n_results=10, include=[])["ids"][0]
    client.delete_collection(collection.name)
