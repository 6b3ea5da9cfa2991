"""Tells a speaker's account of their own life from their remarks on someone else's. It reads English only."""

import math
import re

_OWN = re.compile(r"\b(?:i|me|my|we|our)\b", re.IGNORECASE)
_OTHERS = re.compile(r"\byour?\b", re.IGNORECASE)
_DID = re.compile(
    r"\b(?:i|we)(?:['’]ve| have)? (?:\w+ly |just |also |even )?"
    r"(?:\w+[^e\W]ed|ate|been|began|bought|came|did|found|gave|got|had|lost|made|met|ran|read|saw|took|went|won|wrote)\b",
    re.IGNORECASE,
)


def first_hand(text: str) -> float:
    """From -1, for a text that is all about "you", to about 2, for several things that "I" did."""
    own, others = len(_OWN.findall(text)), len(_OTHERS.findall(text))
    return round((own - others) / (own + others + 1) + math.log1p(min(len(_DID.findall(text)), 2)), 2)


def tells_of_a_deed(text: str) -> bool:
    return bool(_DID.search(text))
