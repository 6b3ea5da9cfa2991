"""Compares the names of subjects and attributes, and reads how a sentence relates a person to the user."""

import re

from wakeful.cognition.language.words import caseless, fold, terms, vocabulary, words
from wakeful.cognition.types.trust import USER

_PUNCTUATION = re.compile(r"""['’"“”()]|(?<!\d)[.,]|[.,](?!\d)""")
_SHORT_FORMS = {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "doctor": "dr", "professor": "prof"}
_LEGAL_FORMS = vocabulary("ltd inc corp llc plc gmbh")
_FILLERS = vocabulary("the my our and s")

# Each line names one attribute in several ways.
_ESSENTIAL = (
    "name, full name, called",
    "city, town, home city, lives in, location, residence",
    "address, home address, street address, postal address",
    "diet, dietary preference, dietary restriction, dietary requirement",
    "allergy, allergic to, food allergy",
    "job, occupation, profession, job title, works as",
)
_OTHER = (
    "employer, works at, works for, company, workplace",
    "phone, phone number, telephone, telephone number",
    "email, e-mail, email address, e-mail address",
    "birthday, date of birth, birth date, born on",
)
_FILLER_ATTRIBUTES = vocabulary("current now")

# Each line is one kind of relation: the same person may be called by any of its words.
_RELATIONS = (
    "partner wife husband spouse girlfriend boyfriend fiance fiancee ex",
    "child kid daughter son baby stepdaughter stepson",
    "parent mother mum mom father dad stepmother stepfather",
    "sibling sister brother",
    "grandmother grandma granny grandfather grandpa",
    "grandchild granddaughter grandson",
    "aunt uncle",
    "niece nephew",
    "cousin",
    "sister-in-law brother-in-law mother-in-law father-in-law daughter-in-law son-in-law",
    "friend colleague coworker boss manager",
    "friend neighbour neighbor flatmate roommate landlord landlady",
    "client customer student pupil",
    "doctor dentist therapist teacher accountant lawyer plumber",
    "pet dog puppy cat kitten horse rabbit",
)
_RELATION = "|".join(sorted(" ".join(_RELATIONS).split(), key=len, reverse=True))
_ANY_RELATION = caseless(rf"\b({_RELATION})\b")
_ONESELF = caseless(r"(?:\w+,? ){0,2}(?:i|my|me)\b")
_OF_THE_USER = caseless(r"\b(?:my|our|user['’]s|of (?:the )?user)\b")


def name_key(name: str) -> str:
    """The same for "Stand-up", "the standup" and "my stand up"."""
    return re.sub(r"^(?:the|my|our)\s+|(?<!\d)[\s_-]+|[\s_-]+(?!\d)", "", fold(name).strip())


def subject_key(subject: str, user: str) -> str:
    """Like `name_key` without punctuation, and with one key for "I", "me" and the user's name."""
    key = name_key(subject)
    return USER if key in ("i", "me", name_key(user)) else _PUNCTUATION.sub("", key)


def attribute_key(attribute: str) -> str:
    return _PUNCTUATION.sub("", name_key(attribute))


def is_same_subject(one: str, other: str) -> bool:
    """True of "Acme Limited" and "ACME", and of "cousin Oskar" and "Oskar (cousin)"."""
    a, b = ({_SHORT_FORMS.get(word, word) for word in words(name)} - _FILLERS for name in (one, other))
    same_signs = re.findall("[+#]", one) == re.findall("[+#]", other)
    return bool(a and b) and same_signs and (a <= b or b <= a) and a ^ b <= _LEGAL_FORMS


def is_same_attribute(one: str, other: str) -> bool:
    """True of "allergy" and "allergies", and of "city" and "lives in"."""
    a, b = _gist(one), _gist(other)
    return bool(a) and (a == b or (a in _SYNONYMS and _SYNONYMS[a] == _SYNONYMS.get(b)))


def synonyms(attribute: str) -> str:
    """The attribute's other names, for a keyword search."""
    return _SYNONYMS.get(_gist(attribute), "")


def is_essential(attribute: str) -> bool:
    """Whether an assistant would need it too often to look it up, as with a name, a city or an allergy."""
    return synonyms(attribute) in _ESSENTIAL


def is_own_name(attribute: str) -> bool:
    return synonyms(attribute) == _ESSENTIAL[0]


def relation_in(sentence: str, name: str) -> str | None:
    """The word "cousin", from "my cousin Oskar", "Oskar, my cousin" or "Oskar is a cousin of mine"."""
    whose, named = r"\b(?:my|our|a|an|another)(?: \w+){0,2}?", re.escape(fold(name))
    before = rf"{whose} ({_RELATION})(?: of mine)?,?(?: is)?(?: also)?(?: called| named)? {named}\b"
    after = rf"\b{named}(?:,| is|) \(?(?:(?:my|our)(?: \w+){{0,2}}? ({_RELATION})\b(?!['’])|an? ({_RELATION}) of mine)"
    found = re.search(f"{before}|{after}", fold(sentence))
    return next(filter(None, found.groups())) if found else None


def speaks_of_oneself(sentence: str) -> bool:
    return bool(_ONESELF.match(sentence)) and not _ANY_RELATION.search(sentence)


def may_be_one_person(relation: str, other: str) -> bool:
    return any({relation, other} <= set(line.split()) for line in _RELATIONS)


def belongs_to_the_user(subject: str) -> bool:
    """True of "my car", "daughter" and "Oskar (cousin)"."""
    return bool(_OF_THE_USER.search(subject) or _ANY_RELATION.search(subject))


def _gist(attribute: str) -> str:
    """Its stems. A final preposition stays, since "works as" is not "works at"."""
    named = [word for word in words(attribute) if word not in _FILLER_ATTRIBUTES]
    return " ".join(terms(word)[0] if terms(word) else word for word in named)


_SYNONYMS = {_gist(name): line for line in (*_ESSENTIAL, *_OTHER) for name in line.split(", ")}
