"""Telegram as a channel, by long polling through python-telegram-bot."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, Update, error
from telegram.constants import ChatAction, MessageLimit
from telegram.request import HTTPXRequest
from telegram.warnings import PTBDeprecationWarning

from wakeful.app.channels.base import Blocked, ChannelError, File, Incoming, Press, Refused, SlowDown
from wakeful.app.channels.telegram_updates import APPROVE, KINDS, REJECT, read_update
from wakeful.cognition.types.errors import explain

POLL_SECONDS = 30
_LOGS_WITH_ADDRESSES = [logging.getLogger(name) for name in ("httpx", "telegram.Bot", "telegram.request.BaseRequest")]


class Telegram:
    name = "telegram"
    limit = int(MessageLimit.MAX_TEXT_LENGTH)
    chat_pace = 1.0
    pace = 1 / 25

    def __init__(self, token: str, base_url: str) -> None:
        self._bot_id, _, self._secret = token.partition(":")
        self._offset: int | None = None
        for log in _LOGS_WITH_ADDRESSES:  # the token is a part of every address
            log.addFilter(self._hide_token)
        warnings.filterwarnings("ignore", ".*retry_after", PTBDeprecationWarning)  # both of its types are handled
        root = base_url.rstrip("/")
        self._request = _Request(connect_timeout=10, read_timeout=30, write_timeout=30, pool_timeout=30)
        self._bot = Bot(token, f"{root}/bot", f"{root}/file/bot", self._request, self._request)

    async def receive(self) -> list[Incoming]:
        with self._errors():
            updates = await self._bot.get_updates(self._offset, timeout=POLL_SECONDS, allowed_updates=KINDS)
        # After a quiet week Telegram numbers updates afresh, and an old offset would throw the new ones away.
        self._offset = updates[-1].update_id + 1 if updates else None
        return [found for update in updates if (found := read_update(update, self._bot_id))]

    async def send(self, chat: str, text: str, approval: str | None) -> None:
        choices = ("Approve", APPROVE), ("Reject", REJECT)
        row = [InlineKeyboardButton(label, callback_data=f"{choice}:{approval}") for label, choice in choices]
        # A link preview would fetch an address that a model wrote.
        buttons, no_preview = InlineKeyboardMarkup([row]) if approval else None, LinkPreviewOptions(is_disabled=True)
        with self._errors():
            await self._bot.send_message(chat, text, reply_markup=buttons, link_preview_options=no_preview)

    async def show_typing(self, chat: str) -> None:
        with self._errors():
            await self._bot.send_chat_action(chat, ChatAction.TYPING)

    async def acknowledge(self, chat: str, press: Press, text: str) -> None:
        query, _, message = press.handle.rpartition(":")
        with self._errors():
            with suppress(error.BadRequest):  # the press was made while the bot was down
                await self._bot.answer_callback_query(query, text)
            with suppress(error.BadRequest):  # the buttons have gone already
                await self._bot.edit_message_reply_markup(chat, int(message))

    async def download(self, file: File) -> bytes:
        with self._errors():
            return bytes(await (await self._bot.get_file(file.id)).download_as_bytearray())

    async def link(self, code: str | None) -> str:
        with self._errors():
            return f"https://t.me/{(await self._bot.get_me()).username}" + (f"?start={code}" if code else "")

    async def aclose(self) -> None:
        await self._request.shutdown()
        for log in _LOGS_WITH_ADDRESSES:
            log.removeFilter(self._hide_token)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except error.TelegramError as failure:
            reason = explain(ValueError(failure.message.replace(self._secret, "***")), 150).rstrip(".")
            raise _as_ours(failure, reason) from None

    def _hide_token(self, record: logging.LogRecord) -> bool:
        if self._secret in (text := record.getMessage()):
            record.msg, record.args = text.replace(self._secret, "***"), ()
        return True


def _as_ours(failure: error.TelegramError, reason: str) -> ChannelError:
    match failure:
        case error.RetryAfter():
            wait = failure.retry_after
            return SlowDown(wait.total_seconds() if isinstance(wait, timedelta) else wait)
        case error.InvalidToken():
            return ChannelError("Telegram does not accept the token. Set WAKEFUL_TELEGRAM__TOKEN to the bot's own.")
        case error.Conflict():
            return ChannelError(
                "Another program or a webhook takes this Telegram bot's messages. Give each its own bot."
            )
        case error.Forbidden() | error.BadRequest() if (
            isinstance(failure, error.Forbidden) or reason == "Chat not found"
        ):
            return Blocked(f"Telegram says: {reason}.")
        case error.BadRequest():
            return Refused(f"Telegram says: {reason}.")
    return ChannelError(f"Cannot reach Telegram: {reason}.")


class _Request(HTTPXRequest):
    """Guards against updates that the library cannot parse. One of them would fail its whole batch, on every retry."""

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        response = HTTPXRequest.parse_json_payload(payload)
        if isinstance(response.get("result"), list):
            response["result"] = [*map(_readable, response["result"])]
        return response


def _readable(update: dict[str, Any]) -> dict[str, Any]:
    """The update if it parses. Otherwise only its chat and id, so that the sender is told that it was not read."""
    try:
        Update.de_json(update, None)
    except (TypeError, ValueError, LookupError, AttributeError):
        message = update.get("message")
        bare = {"message": {key: message[key] for key in ("message_id", "date", "chat")}} if message else {}
        return {"update_id": update["update_id"], **bare}
    return update
