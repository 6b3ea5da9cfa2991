"""Tells whether a model's text carries something over from untrusted text."""

from more_itertools import triplewise

from wakeful.cognition.language.topics import names_in
from wakeful.cognition.language.words import terms


def echoes(written: str, untrusted: str, trusted: str) -> bool:
    """True if `written` has a name, number or address, or three terms in a row, that only `untrusted` has."""
    ours, theirs, known = terms(written), terms(untrusted), terms(trusted)
    marked = names_in(untrusted) | {term for term in theirs if any(map(str.isdigit, term))}
    runs = set(triplewise(ours)) & set(triplewise(theirs))
    return bool((marked & set(ours)) - set(known)) or bool(runs - set(triplewise(known)))
