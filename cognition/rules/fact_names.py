"""Renames a statement's subject and attribute to those of known facts, and tells people of one name apart."""

from collections.abc import Sequence

from wakeful.cognition.language import names
from wakeful.cognition.rules.evidence import Statement, contains
from wakeful.cognition.types.facts import Claim
from wakeful.cognition.types.trust import USER


def in_known_names(
    statement: Statement, sentence: str, known: Sequence[Claim], user: str
) -> tuple[Statement, str | None]:
    """The statement renamed, and its subject's relation to the user if the `sentence` that it quotes gives one."""
    relation = names.relation_in(sentence, statement.subject)
    subject = _person(statement.subject, relation, sentence, known, user)
    alike = {names.subject_key(c.subject, user): c.subject for c in known if names.is_same_subject(c.subject, subject)}
    if len(alike) == 1 and names.subject_key(subject, user) not in (USER, *alike):
        (subject,) = alike.values()
    attributes = [claim.attribute for claim in _about(subject, known, user)]
    attribute = statement.attribute
    if names.attribute_key(attribute) not in map(names.attribute_key, attributes):
        attribute = next((each for each in attributes if names.is_same_attribute(each, attribute)), attribute)
    return statement.model_copy(update={"subject": subject, "attribute": attribute}), relation


def _person(name: str, relation: str | None, sentence: str, known: Sequence[Claim], user: str) -> str:
    """A second person of one name gets their relation after it: "Oskar (cousin)"."""
    namesakes = {claim.subject: claim.relation for claim in known if _is_namesake(claim, name)}
    own = [claim.value or "" for claim in _about(USER, known, user) if names.is_own_name(claim.attribute)]
    is_the_users = any(contains(each, name) for each in own) or names.name_key(name) == names.name_key(user)
    if relation:
        for subject, theirs in namesakes.items():
            if names.may_be_one_person(relation, theirs or ""):
                return subject
        others = _relations(name, known, user)
        is_taken = is_the_users or (others and not any(names.may_be_one_person(relation, each) for each in others))
        return f"{name} ({relation})" if is_taken else name
    if not is_the_users:
        return name
    if names.speaks_of_oneself(sentence):
        return USER
    return next(iter(namesakes)) if len(namesakes) == 1 else name


def _is_namesake(claim: Claim, name: str) -> bool:
    return bool(claim.relation) and claim.subject.casefold().startswith(f"{name.casefold()} (")


def _relations(name: str, known: Sequence[Claim], user: str) -> set[str]:
    """How the first person of that name is related: as they were introduced, or by a fact such as "sister: Anna"."""
    introduced = {claim.relation for claim in _about(name, known, user) if claim.relation}
    return introduced or {
        relation
        for claim in _about(USER, known, user)
        if claim.value == name and (relation := names.relation_in(f"my {claim.attribute} {name}", name))
    }


def _about(subject: str, known: Sequence[Claim], user: str) -> list[Claim]:
    key = names.subject_key(subject, user)
    return [claim for claim in known if names.subject_key(claim.subject, user) == key]
