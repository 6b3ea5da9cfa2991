"""The names that people usually give to the columns of a table and the properties of a note."""

import re

COLUMN_NAMES = {
    "text": ("text", "message", "content", "body", "msg", "note", "notes", "comment", "entry", "messagecontent"),
    "speaker": ("speaker", "author", "sender", "from", "role", "user", "username", "name", "who", "messagerole"),
    "time": ("timestamp", "datetime", "createdat", "created", "sentat", "date", "time", "ts", "when"),
    "thread": ("thread", "threadid", "conversation", "conversationid", "channel", "chat", "session", "sessionid"),
}
"""For each role, the likeliest first, in lower case with no spaces or punctuation. The ids of rows depend on them."""
MORE_SPEAKERS = ("sendername", "authorname", "fromname", "displayname", "senderdisplayname")
REMARK_COLUMNS = ("note", "notes", "comment")
"""The text columns that hold a remark on a row's data. The other text columns hold a message."""
CLOCK_COLUMNS = ("time", "uhrzeit", "zeit", "heure", "hora", "ora", "tijd", "时间")
DATE_PROPERTIES = ("date", "created", "created_at", "date created")

_DATE = re.compile(r"date|datum|fecha|timestamp|created|(?<!\w)data(?!\w)|_at$|日期|日付|дата", re.IGNORECASE)
_LIFE_DATE = re.compile(r"birth|born|\bdob\b|geb(?:urt|oren)|naissance|nacimiento|nascita|生日|expir", re.IGNORECASE)


def names_a_date(column: str) -> bool:
    return bool(_DATE.search(column))


def is_not_when_it_happened(column: str) -> bool:
    """Whether its dates, such as birthdays, say nothing of when the row was true."""
    return bool(_LIFE_DATE.search(column))
