"""Learns facts from everything that the user wrote in their imports, for `mind.distil`."""

from collections.abc import Callable

from wakeful.app.runtime import Runtime
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.sleep import SleepReport


def distil(runtime: Runtime, user: str, progress: Callable[[int], object]) -> SleepReport:
    """Run the sleep graph until every record is read. After each run, `progress` gets the number read so far."""
    settings = runtime.settings
    if not runtime.gateway.serves("think"):
        raise InvalidInput("Distilling needs a model. Run `wakeful init`, or name one.")
    if not (settings.sleep.enabled and settings.facts.enabled):
        raise InvalidInput("Distilling needs the settings sleep.enabled and facts.enabled.")
    total = SleepReport()
    while True:
        report = SleepReport.model_validate(runtime.sleep.invoke({"own_words": True}, context={"user": user})["report"])
        total = total.followed_by(report)
        progress(total.read)
        if not (report.read and report.unread):
            return total
