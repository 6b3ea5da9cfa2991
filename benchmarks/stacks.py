"""What a turn is timed beside: the memory that a LangGraph user would build by hand."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from langchain.agents import create_agent
from langchain.agents.middleware import ModelRequest, dynamic_prompt
from langchain_core.language_models import BaseChatModel
from langgraph.checkpoint.sqlite import SqliteSaver

from wakeful.memory.recall.embedders import DEFAULT_EMBEDDER
from wakeful.memory.recall.local_embedder import LocalEmbedder

Turn = Callable[[str, str], object]
"""Takes one turn, of a message and a thread."""


@contextmanager
def hand_built(folder: Path, memories: Sequence[dict], model: BaseChatModel) -> Iterator[Turn]:
    """`create_agent` and `SqliteSaver`, with one Chroma query before the model and one upsert after it."""
    import chromadb

    embedder = LocalEmbedder(DEFAULT_EMBEDDER)
    settings = chromadb.Settings(anonymized_telemetry=False)
    with (
        closing(chromadb.PersistentClient(folder / "chroma", settings)) as client,
        SqliteSaver.from_conn_string(str(folder / "checkpoints.db")) as saver,
    ):
        collection = client.get_or_create_collection("memories", embedding_function=None)
        for at in range(0, len(memories), 1000):
            batch = [memory["text"] for memory in memories[at : at + 1000]]
            vectors = [embedder.query(text).vector for text in batch]
            collection.upsert([str(at + n) for n in range(len(batch))], vectors, documents=batch)

        @dynamic_prompt
        def with_memories(request: ModelRequest) -> str:
            found = collection.query(request.runtime.context, n_results=10)["documents"][0]
            return "\n".join(["You are an assistant. You remember:", *found])

        agent = create_agent(model, middleware=[with_memories], checkpointer=saver)

        def turn(message: str, thread: str) -> None:
            vector, config = embedder.query(message).vector, {"configurable": {"thread_id": thread}}
            reply = agent.invoke({"messages": [("user", message)]}, config, context=[vector])["messages"][-1].text
            ids = [uuid.uuid4().hex for _ in range(2)]
            collection.upsert(ids, [vector, embedder.query(reply).vector], documents=[message, reply])

        yield turn
