"""The tool with which the model reads the calendar, for a question that did not bring its events into the prompt."""

import datetime as dt

from pydantic import Field

from wakeful.cognition.language.dates import Span
from wakeful.cognition.rules.fences import fence
from wakeful.cognition.types.appointments import instant
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import YEARS
from wakeful.tools.base import Situation, ToolFailure, builtin
from wakeful.tools.sensors.listings import list_events

FENCE_TOKENS = 20


class Days(Frozen):
    since: dt.date
    until: dt.date | None = Field(None, description="The last day, if there are several.")


@builtin(Days, read_only=True)
def read_calendar(arguments: Days, situation: Situation) -> ToolResult:
    """List the events in the user's calendar."""
    first, last, zone = arguments.since, arguments.until or arguments.since, situation.stores.scope.zone
    if not situation.calendars:
        raise ToolFailure("This user has no calendar.")
    if last < first or first.year not in YEARS or last.year not in YEARS:
        raise ToolFailure("Give real dates, with until on or after since.")
    span = Span(instant(first, zone), instant(last + dt.timedelta(days=1), zone))
    listing = list_events([span], situation.calendars, situation.stores, situation.result_tokens - FENCE_TOKENS)
    return ToolResult(text=fence(listing.text, listing.trust), trust=listing.trust, sources=listing.sources)
