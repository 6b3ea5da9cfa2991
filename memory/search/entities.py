"""`mind.entities`."""

from wakeful.memory.search.associations import Associations


class Entities:
    def __init__(self, associations: Associations) -> None:
        self._associations = associations
