"""Estimates the cost of distilling the user's own imported words, with no model call."""

import math

from wakeful.cognition.language.words import is_noise
from wakeful.cognition.types.limits import count_tokens
from wakeful.cognition.types.sleep import Estimate
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.sleep import prompts
from wakeful.graphs.sleep.nodes import batch_room
from wakeful.memory.stores.replay import OWN_WORDS

KNOWN_TOKENS = 400
ANSWER_TOKENS = 400
"""What a call usually spends on the facts that are known already, and on its answer."""


def estimate(deps: Dependencies) -> Estimate:
    room, records, calls, tokens, left = batch_room(deps.gateway), 0, 0, 0, 0
    for record in deps.stores.replay.all_unread(OWN_WORDS):
        records += 1
        if is_noise(record.text):
            continue
        size = count_tokens(prompts.line(record, room))
        if size > left:
            calls, left = calls + 1, room
        tokens, left = tokens + size, left - size
    tokens += calls * (count_tokens(prompts.DISTIL) + KNOWN_TOKENS + ANSWER_TOKENS)
    left_today = max(deps.budget.daily_tokens - deps.budget.spent(), 0)
    return Estimate(records=records, calls=calls, tokens=math.ceil(tokens / 100) * 100, tokens_left_today=left_today)
