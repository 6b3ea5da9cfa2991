"""The heartbeat's settings."""

from pydantic import Field

from wakeful.cognition.types.frozen import Frozen


class HeartbeatSettings(Frozen):
    enabled: bool = Field(True, description="Do background work. Timers fire even when this is off.")
    seconds: float = Field(5, gt=0, description="How often the daemon and an open chat take a heartbeat.")
    episodes_per_hour: int = Field(12, ge=1, description="The most background episodes in any hour.")
    idle_minutes: float = Field(30, ge=0, description="How long the user must be away before thought or sleep.")
    sleep_hour: int = Field(3, ge=0, le=23, description="The local hour of the nightly sleep.")
