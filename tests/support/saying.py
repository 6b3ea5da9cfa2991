"""Shorthands for scripts."""

import json

from langchain_core.messages import ToolMessage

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
