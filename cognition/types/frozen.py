"""The base of every value and settings model."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """An immutable model that rejects fields it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid")
