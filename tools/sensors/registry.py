"""Builds the sensors that the settings ask for."""

from pathlib import Path

from wakeful.tools.fetcher import Fetcher
from wakeful.tools.sensors.base import AnySensor, Environment
from wakeful.tools.sensors.calendar import Calendar
from wakeful.tools.sensors.feed import Feed
from wakeful.tools.sensors.folder import Folder
from wakeful.tools.sensors.mailbox import Mailbox
from wakeful.tools.sensors.settings import SensorSettings
from wakeful.tools.settings import WebSettings


def builtin_sensors(
    settings: SensorSettings, home: Path, web: WebSettings, environment: Environment
) -> list[AnySensor]:
    """This does no I/O. Secrets are read from `environment` at each poll.

    The settings can name any file, mail server and variable, so they must come from the operator, never from the API.
    """
    if not settings.enabled:
        return []
    return [
        *(Folder(home / path.expanduser()) for path in settings.folders),
        *(Feed(url, Fetcher(web), settings.feed_minutes) for url in settings.feeds),
        *(Mailbox(mailbox, home, environment) for mailbox in settings.mailboxes),
        *(Calendar(calendar, home, web, environment) for calendar in settings.calendars),
    ]
