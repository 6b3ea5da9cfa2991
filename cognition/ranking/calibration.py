"""Calibrates an embedder on fixed sentences: the cosine of unrelated texts, and whether it is multilingual."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from wakeful.cognition.language.query import Query
from wakeful.cognition.language.samples import CHINESE, UNRELATED
from wakeful.cognition.ranking.pool import Scores

SAMPLES = (*UNRELATED, *CHINESE)


@dataclass(frozen=True)
class Calibration:
    floor: float
    """The cosine of unrelated texts: near 0 for some embedders, and over 0.7 for others."""
    multilingual: bool

    def level(self, cosines: Scores) -> Scores:
        """Cosines on a scale where unrelated texts are at 0 and the same text at 1."""
        return (cosines - self.floor) / (1 - self.floor)

    def reliability(self, query: Query, foreign_records: float) -> float:
        """How far the embedder can be relied on for a query, given the share of the records that are not English.

        An English embedder reads other languages in Latin letters poorly. Keywords do better if the records are in the
        query's language. If the records are English, keywords find nothing, so the embedder is still used.
        """
        return 1 if self.multilingual else 1 - max(query.other_scripts, query.foreign * foreign_records)


def calibrate(vectors: Scores) -> Calibration:
    """`vectors` are the unit vectors of `SAMPLES`."""
    cosines = vectors @ vectors.T
    floor = float(median(cosines[np.triu_indices(len(UNRELATED), 1)]))
    alike, lookalike = cosines[-3, -2:]
    # An embedder that cannot tell the samples apart says nothing about its scale.
    return Calibration(floor=floor if 0 < floor < 0.95 else 0, multilingual=bool(alike > lookalike - 0.1))
