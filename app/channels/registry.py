"""Opens the channels that the settings switch on. A channel's library is imported only then."""

import asyncio
from contextlib import aclosing

from wakeful.app.channels.base import Channel
from wakeful.app.channels.settings import TelegramSettings
from wakeful.cognition.types.errors import SettingsError, explain


def open_channels(telegram: TelegramSettings) -> list[Channel]:
    """The channels that are switched on. This makes no connection yet."""
    if not telegram.token:
        return []
    try:
        from wakeful.app.channels.telegram import Telegram
    except ImportError as error:
        raise SettingsError(
            f"WAKEFUL_TELEGRAM__TOKEN needs Wakeful's telegram extra ({explain(error, 80)}). "
            "In its folder, run: pip install '.[telegram]'"
        ) from error
    return [Telegram(telegram.token.get_secret_value(), telegram.base_url)]


def link_to(channel: Channel, code: str | None = None) -> str:
    """Fetch the link that opens a chat with the bot, and close the channel. This also tests its token."""

    async def ask() -> str:
        async with aclosing(channel):
            return await channel.link(code)

    return asyncio.run(ask())
