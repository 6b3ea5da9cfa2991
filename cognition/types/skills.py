"""A skill is a procedure that the mind has learned. A lesson is a skill of one step."""

from datetime import datetime
from typing import Annotated

from pydantic import ConfigDict, Field

from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trust import Trust


class SkillSettings(Frozen):
    enabled: bool = Field(True, description="Let the model learn procedures, and bring them into turns.")


class Procedure(Frozen):
    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=100)
    when: str = Field("", max_length=300)
    steps: list[Annotated[str, Field(min_length=1, max_length=500)]] = Field(min_length=1, max_length=20)


class Skill(Procedure):
    trust: Trust
    time: datetime
    sources: list[str]

    def markdown(self) -> str:
        steps = [f"{number}. {step}".replace("\n", "\n   ") for number, step in enumerate(self.steps, 1)]
        when = [f"When: {self.when}", ""] if self.when else []
        return "\n".join([f"# {' '.join(self.name.split())}", "", *when, *steps, ""])

    def __str__(self) -> str:
        steps = " ".join(f"({number}) {step}" for number, step in enumerate(self.steps, 1))
        return f'Skill "{self.name}"{f", for {self.when}" if self.when else ""}: {steps}'
