"""The names that people usually give to the columns of a table and the properties of a note."""

COLUMN_NAMES = {
    "text": ("text", "message", "content", "body", "msg", "note", "notes", "comment", "entry", "messagecontent"),
    "speaker": ("speaker", "author", "sender", "from", "role", "user", "username", "name", "who", "messagerole"),
    "time": ("timestamp", "datetime", "createdat", "created", "sentat", "date", "time", "ts", "when"),
    "thread": ("thread", "threadid", "conversation", "conversationid", "channel", "chat", "session", "sessionid"),
}
"""For each role, the likeliest first, in lower case with no spaces or punctuation."""
DATE_PROPERTIES = ("date", "created", "created_at", "date created")
