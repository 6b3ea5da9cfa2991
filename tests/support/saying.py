"""Shorthands for scripts."""

import json

from langchain_core.messages import ToolMessage

from wakeful.graphs.cycle.prompts import NOTES_READ
from wakeful.testing import call


def fact(subject, attribute, value, quote, **more):
    return {"subject": subject, "attribute": attribute, "value": value, "quote": quote, **more}


def remembering(*facts):
    return ["Noted.", call("remember", facts=list(facts))]


def distilling(*facts, skills=()):
    return json.dumps({"facts": facts, "skills": skills})


def values(facts):
    return [fact.value for fact in facts]


def last_result(model):
    return [message for message in model.prompts[-1] if isinstance(message, ToolMessage)][-1]


def notes_and_message(prompt):
    """What a turn's first prompt adds to its history. At the start of a thread, the notes are a message apart."""
    return f"{prompt[-3].text}\n\n{prompt[-1].text}" if prompt[-2].text == NOTES_READ else prompt[-1].text
