"""The ranking signals. Each scores every candidate in a pool, and its docstring says when a score is high."""

import math
from collections import Counter, defaultdict
from itertools import chain

import numpy as np

from wakeful.cognition.ranking.pool import Places, Pool, Scores, rarity, share
from wakeful.cognition.types.trust import ASSISTANT

DAY = 86_400
WINDOW = {-2: 0.7, -1: 0.9, 1: 0.7, 2: 0.5}
"""What a match counts for when it is in a neighbour. Talk leans most on what was said just before."""
THEME_TERMS = 30


def tokens(pool: Pool) -> Scores:
    """The query's tokens are matched, in the record or beside it, better than in the rest of the pool."""
    matches = pool.similarity.tokens
    standing_out = np.maximum(matches - matches.mean(axis=0), 0) / (matches.std(axis=0) + 0.03)
    return _in_window(pool, standing_out) @ pool.similarity.token_weights


def context(pool: Pool) -> Scores:
    """The query's terms are in the record or beside it."""
    return share(_in_window(pool, pool.matches) @ pool.term_weights)


def period(pool: Pool) -> Scores:
    """The query's terms were in use in the days around it."""
    days, day_of = np.unique(pool.seconds // DAY, return_inverse=True)
    best = np.zeros((len(days), len(pool.rarity)))
    np.maximum.at(best, day_of, pool.matches)
    # A match fades by the week in both directions. In logarithms that is a running maximum each way.
    logs, weeks = np.log(best + 1e-9), (days - days[0])[:, None] / 7
    after = np.maximum.accumulate(logs + weeks) - weeks
    before = np.maximum.accumulate((logs - weeks)[::-1])[::-1] + weeks
    return share(np.exp(np.maximum(after, before)).round(6) @ pool.term_weights)[day_of]


def answer(pool: Pool) -> Scores:
    """The record before it asks a question that is like the query."""
    return pool.beside(pool.keywords * np.array(pool.candidates.asks), -1)


def response(pool: Pool) -> Scores:
    """The record after it, which may name what it only hints at, is like the query."""
    return pool.beside(pool.keywords, 1)


def association(pool: Pool) -> Scores:
    """It holds an entity that activation has reached through another record, or through facts."""
    unreached, seqs = np.ones(len(pool)), np.array(pool.candidates.record)
    for one in pool.active:
        if isinstance(one.origin, int):
            unreached *= 1 - one.level * (pool.holds(one.entity) & (seqs != one.origin))
    return 1 - unreached


def learned(pool: Pool) -> Scores:
    """It holds an entity that use, or the user, has linked to one of the query's terms.

    The link stands in for that term, so it adds little to a record that has the term itself. Otherwise, one earlier
    answer about a person would rank first for every later question about them.
    """
    by_cue: dict[str, Scores] = {}
    for one in pool.active:
        if isinstance(one.origin, str):
            reach = one.level * pool.holds(one.entity) * np.where(pool.holds(one.origin), 0.2, 1)
            by_cue[one.origin] = np.maximum(by_cue.get(one.origin, 0), reach)
    return sum(by_cue.values(), np.zeros(len(pool)))


def date(pool: Pool) -> Scores:
    """It is in a span that the query names, or near one."""
    if not pool.query.spans:
        return np.zeros(len(pool))
    starts, ends = np.array([(span.start.timestamp(), span.end.timestamp()) for span in pool.query.spans]).T
    times = pool.seconds[:, None]
    # People tell of things after they happen, so the days after a span count for more than the days before.
    distance = np.maximum((times - ends + 1) / (7 * DAY), (starts - times) / (2 * DAY)).min(axis=1)
    return np.asarray(np.where(distance > 0, 0.9 * np.exp(-np.maximum(distance, 0)), 1))


def speaker(pool: Pool) -> Scores:
    """The query names the one who said it."""
    return np.array([name in pool.query.speakers for name in pool.candidates.speaker], dtype=np.float64)


def assistant(pool: Pool) -> Scores:
    """The assistant said it."""
    return np.array([name == ASSISTANT for name in pool.candidates.speaker], dtype=np.float64)


def length(pool: Pool) -> Scores:
    """A long record matches by chance more often. That is no fault when the query asks for an overview."""
    return np.log(np.clip(pool.lengths, 4, 300) / 4) * (not pool.query.asks_overview)


def news(pool: Pool) -> Scores:
    """It was the first to use some of its terms."""
    return np.log1p(np.array(pool.candidates.new_terms, dtype=np.float64))


def when(pool: Pool) -> Scores:
    """The query asks when, and the record speaks of a time."""
    return np.array(pool.candidates.mentions_time, dtype=np.float64) * pool.query.asks_when


def theme(pool: Pool, leaders: Places) -> Scores:
    """In meaning, it is nearer to the leading candidates than to the pool."""
    vectors = pool.similarity.vectors
    return np.asarray(vectors @ (vectors[leaders].mean(axis=0) - vectors.mean(axis=0)))


def theme_words(pool: Pool, leaders: Places) -> Scores:
    """It shares the words, beyond the query's, that mark out the leading candidates."""
    marks: defaultdict[str, float] = defaultdict(float)
    short = ~pool.is_document
    for at in leaders[short[leaders]]:
        part = 1 / math.sqrt(pool.lengths[at])
        for term in dict.fromkeys(pool.terms(at)):
            marks[term] += part
    wanted = marks.keys() - pool.rarity
    holders = Counter(chain.from_iterable(wanted.intersection(pool.terms(at)) for at in np.flatnonzero(short).tolist()))
    worth = {term: mark * rarity(holders[term], len(pool)) for term, mark in marks.items() if holders[term] > 1}
    chosen = sorted(worth, key=worth.__getitem__, reverse=True)[:THEME_TERMS]
    return share(pool.saturated(chosen) @ np.array([worth[term] for term in chosen]))


def _in_window(pool: Pool, matches: Scores) -> Scores:
    best: Scores = np.max([matches, *(part * pool.beside(matches, at) for at, part in WINDOW.items())], axis=0)
    return best
