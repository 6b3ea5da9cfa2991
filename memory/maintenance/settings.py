"""How much of the past is kept."""

from pydantic import Field

from wakeful.cognition.types.frozen import Frozen


class KeepingSettings(Frozen):
    backup_hours: int = Field(24, ge=0, le=8760, description="Hours between the daemon's backups. With 0, none.")
    backups_kept: int = Field(7, ge=1, description="How many scheduled backups are kept. No other is ever deleted.")
    trace_days: int = Field(90, ge=0, le=36_500, description="Days until a trace is pruned. With 0, never.")
