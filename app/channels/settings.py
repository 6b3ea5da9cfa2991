"""The channels' settings. Reading them imports no channel's library."""

import re

from pydantic import Field, SecretStr, field_validator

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
