"""The stored skills, and `mind.skills`."""

import builtins
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wakeful.cognition.language.names import name_key
from wakeful.cognition.language.words import fold
from wakeful.cognition.types.errors import InvalidInput, NotFound, StoreError, explain
from wakeful.cognition.types.limits import accept_name
from wakeful.cognition.types.skills import Procedure, Skill
from wakeful.cognition.types.trust import RANK, Trust
from wakeful.memory.db.schema import skills
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.labels import Labels
from wakeful.memory.stores.records import Records


class SkillBook:
    def __init__(self, scope: Scope, records: Records) -> None:
        self._scope = scope
        self._records = records
        self._labels = Labels(scope, "skill")

    def learn(self, procedure: Procedure, trust: Trust, sources: Sequence[str]) -> bool:
        """Keep a procedure in place of any of its name, unless that one is better trusted."""
        key = name_key(procedure.name)
        with self._scope.db.transaction():
            if any(RANK[known.trust] > RANK[trust] for known in self.read(skills.c.key == key)):
                return False
            self.remove(procedure.name)
            kept = procedure.model_dump(include=set(Procedure.model_fields))
            self._scope.add(skills, {**kept, "key": key, "trust": trust, "time": self._scope.now()})
            self._labels.add(key, f"{procedure.name} {procedure.when}")
            self._records.link("skill", key, sources)
        return True

    def remove(self, name: str) -> bool:
        key = name_key(name)
        with self._scope.db.transaction():
            self._labels.remove(key)
            self._records.unlink("skill", key)
            return bool(self._scope.db.write(self._scope.delete(skills).where(skills.c.key == key)))

    def unlabel(self, key: str) -> None:
        self._labels.remove(key)

    def mentioned(self, text: str, limit: int) -> list[Skill]:
        keys = self._labels.find(text, limit)
        return self.read(skills.c.key.in_(keys)) if keys else []

    def read(self, *conditions: Any) -> list[Skill]:
        rows = self._scope.db.rows(self._scope.select(skills).where(*conditions).order_by(skills.c.key))
        sources = self._records.sources("skill", (row.key for row in rows))
        return [self._scope.typed(Skill, row, sources=sources[row.key]) for row in rows]


class Skills:
    """The procedures that come into the workspace when a message is about them."""

    def __init__(self, book: SkillBook) -> None:
        self._book = book

    def add(self, name: str, steps: Sequence[str], when: str = "") -> Skill:
        """Teach a procedure, in place of any of that name."""
        try:
            procedure = Procedure.model_validate({"name": name, "steps": steps, "when": when})
        except ValidationError as error:
            raise InvalidInput(f"The skill is invalid. {explain(error)}") from error
        self._book.learn(procedure, "user", ())
        return self._book.read(skills.c.key == name_key(name))[0]

    def list(self) -> builtins.list[Skill]:
        return self._book.read()

    def remove(self, name: str) -> None:
        if not self._book.remove(accept_name(name, "skill's name")):
            raise NotFound(f"There is no skill called {name}.")

    def export(self, folder: str | os.PathLike[str]) -> builtins.list[Path]:
        """Write each skill to a Markdown file in the folder, and return the files."""
        files: dict[Path, Skill] = {}
        for skill in self.list():
            stem = "-".join(re.findall(r"\w+", fold(skill.name)))[:60] or "skill"
            names = (Path(folder, f"{stem}{f'-{number}' * (number > 1)}.md") for number in range(1, len(files) + 2))
            files[next(path for path in names if path not in files)] = skill
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
            for path, skill in files.items():
                path.write_text(skill.markdown(), encoding="utf-8")
        except OSError as error:
            raise StoreError(f"Cannot write to {folder}: {error.strerror}.") from error
        return [*files]
