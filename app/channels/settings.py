"""The channels' settings, which are read without their libraries, and opening the channels that are switched on."""

import asyncio
import re
from contextlib import aclosing

from pydantic import Field, SecretStr, field_validator

from wakeful.app.channels.base import Channel
from wakeful.cognition.types.errors import SettingsError, explain
from wakeful.cognition.types.frozen import Frozen


class TelegramSettings(Frozen):
    token: SecretStr | None = Field(None, description="The bot's token, which switches Telegram on: see telegram.md.")
    base_url: str = Field(
        "https://api.telegram.org",
        pattern=r"^https?://[^\s{}]+$",
        description="The Bot API server, if you run your own.",
    )

    @field_validator("token")
    @classmethod
    def _is_a_token(cls, token: SecretStr | None) -> SecretStr | None:
        if not (text := token.get_secret_value().strip() if token else ""):
            return None
        if not re.fullmatch(r"\d+:[\w-]+", text, re.ASCII):
            raise ValueError("copy all of it from @BotFather: digits, a colon, and then letters and digits")
        return SecretStr(text)


def open_channels(telegram: TelegramSettings) -> list[Channel]:
    """This connects to nothing yet."""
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
    """Ask the channel for its `link`, which also tries its token, and close it."""

    async def ask() -> str:
        async with aclosing(channel):
            return await channel.link(code)

    return asyncio.run(ask())
