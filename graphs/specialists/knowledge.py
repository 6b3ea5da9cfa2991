"""`Knowledge`: the user's facts and standing statements, and how near each is to the message."""

from collections.abc import Sequence
from functools import cached_property

from wakeful.cognition.language.names import subject_key
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.trust import USER
from wakeful.graphs.settings import Mechanisms
from wakeful.memory.home import Stores


class Knowledge:
    """It is read once in a turn, and shared by the specialists."""

    def __init__(self, stores: Stores, settings: Mechanisms, cues: Sequence[str]) -> None:
        self._stores = stores
        self._cues = cues
        self.timelines = stores.ledger.of_subject(None) if settings.facts.enabled else {}
        self._facts = [fact for facts in self.timelines.values() for fact in facts]
        self.profile, self.left_out = stores.profile.among(self._facts)
        """`left_out` are the facts that belong in the profile, but do not fit."""
        self.upcoming = stores.profile.upcoming(self._facts)
        self.statements = stores.sentences.standing() if settings.recall.enabled else {}
        """The user's standing statements, such as "I'm vegan", each with the id of its record."""

    def closeness(self, item: Fact | str) -> float:
        """Similarity in meaning to the message, from 0 to 1.

        It is 0 for an untrusted fact, which must be asked for by name.
        """
        return self._closeness.get(item if isinstance(item, str) else self._sentence(item), 0)

    @cached_property
    def _closeness(self) -> dict[str, float]:
        usable = (fact for fact in self._facts if fact.trust != "untrusted" and not (fact.disputed or fact.archived))
        sources = {self._sentence(fact): fact.sources[0] for fact in usable}
        return self._stores.sentences.closeness(self._cues, sources | self.statements)

    def _sentence(self, fact: Fact) -> str:
        subject = "" if subject_key(fact.subject, self._stores.scope.user) == USER else fact.subject
        return f"{subject} {fact.attribute.replace('_', ' ')}: {fact.value}".strip()
