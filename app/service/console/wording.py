"""The console's plain words: what its terms mean, and how it rewords what is written for a terminal."""

import re

from wakeful.cognition.types.records import (
    ATTACHMENT,
    CONVERSATION,
    EDITED,
    EVENT,
    HEARTBEAT,
    INGESTED,
    NOTICE,
    REPLACED,
    TOOL,
)
from wakeful.memory.importers.versions import IMPORT_SOURCE
from wakeful.memory.stores.records import FACT

TERMS = {
    "record": "One thing that was said or imported, kept word for word.",
    "untrusted": "Written by someone else, such as a mail or a web page. It never counts as your word.",
    "superseded": "Something later has replaced what it says.",
    "profile": "The facts about you that the model is shown with every message.",
    "pin": "Keeps a fact in the profile when not all of them fit.",
    "confidence": "Higher when you said it yourself, or said it often.",
    "inferred": "The model concluded it. It fades unless it comes up again.",
    "disputed": "It contradicts another value that it could not replace, so it is not used.",
    "archived": "It was inferred, and has faded away.",
    "thread": "One conversation. All threads share one memory.",
    "episode": "One run of the mind: a turn in a chat, background work, a sleep or a thought.",
    "trace": "The full account of an episode, with all that the model was sent.",
    "heartbeat": "The check for due reminders, jobs and goals. It runs by itself.",
    "sleep": "A pass over new records that learns facts from them. It runs each night.",
    "thought": "Something that the model noticed in your records while you were away.",
    "token": "The unit that a model is paid by: about three quarters of a word.",
    "workspace": "The notes from memory that the model is shown with a message. They compete for its places.",
    "conflict": "Two facts that disagree, or a tool that did not do as expected.",
    "event": "Something that a watched folder, feed or program reported.",
    "unknown": "The call was started and then interrupted, so only you can tell whether it took effect.",
    "expected": "What the call should bring, and how likely that seemed from its earlier results.",
    "blocked": "No progress was made on it, so it waits for you.",
    "score": "Orders the results of one search. It is the sum of the reasons below it.",
    "strength": "How well a record matches, whatever else was found.",
}
NODES = {
    "sense": "stores the message",
    "appraise": "gathers notes from memory",
    "attend": "picks the notes to show",
    "act": "asks the model",
    "approve": "asks you before a risky tool runs",
    "execute": "runs the tools",
    "validate": "checks the reply against your rules",
    "reflect": "sends a faulty reply back",
    "refuse": "declines",
    "consolidate": "stores the reply",
}
SIGNALS = {
    "tokens": "similar words",
    "passage": "similar passage",
    "meaning": "similar meaning",
    "keywords": "same words",
    "fragments": "same word parts",
    "context": "words nearby",
    "period": "words in those days",
    "answer": "answers a like question",
    "response": "its reply matches",
    "association": "linked name",
    "learned": "link learned from use",
    "date": "date matches",
    "speaker": "speaker is named",
    "assistant": "said by the assistant",
    "length": "long text",
    "news": "first mention",
    "when": "names a time",
    "theme": "like the best results",
    "theme words": "words of the best results",
    "newer": "newer version",
    "telling": "first-hand account",
    "instance": "an example of it",
    "introduces": "brings in a name",
    "new names": "other names",
    "sitting": "its conversation",
}
"""The reasons for a search result's score."""

_SOURCES = {
    CONVERSATION: "said in a chat",
    EDITED: "said in a chat, and edited away",
    REPLACED: "a reply that was regenerated",
    ATTACHMENT: "attached to a message",
    FACT: "entered as a fact",
    NOTICE: "a notice",
    HEARTBEAT: "background work",
    INGESTED: "added by a program",
}
_SOURCE_KINDS = {IMPORT_SOURCE: "imported from", TOOL: "output of", EVENT: "reported by"}
_PAGES_FOR_COMMANDS = {
    "approvals": "the Approvals page",
    "inbox": "the Inbox",
    "remind": "the Timers page",
    "resume": "you press Resume",
    "status": "the Self-state page",
    "tasks": "the Tasks page",
    "goals resume": "Resume on the Goals page",
}
_COMMAND = re.compile(r"`wakeful (approvals|inbox|remind|resume|status|tasks|goals resume)(?: g\d+)?`")


def source_in_words(source: str) -> str:
    for prefix, words in _SOURCE_KINDS.items():
        if source.startswith(prefix):
            return f"{words} {source.removeprefix(prefix)}"
    return _SOURCES.get(source, source)


def without_commands(text: str) -> str:
    """Wakeful's own message, naming the page wherever it names a command that the console can do."""
    return _COMMAND.sub(lambda found: _PAGES_FOR_COMMANDS[found[1]], text)
