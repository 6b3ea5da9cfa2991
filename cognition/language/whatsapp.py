"""Reads what WhatsApp itself writes in an export, in the phone's language: timestamps, notices and file names."""

import re
from dataclasses import dataclass

# A 12-hour clock names the part of the day. Each is given by the first of the twelve hours that it may mean.
_PARTS_OF_DAY = {
    0: "am|a.m|a.m.|a. m.|vorm.|morgens|vormittags|in the morning|da manhã|da madrugada|de la mañana|de la madrugada"
    "|ص|上午|凌晨|清晨|早上|午前|오전|öö",
    10: "mittags|noon|meio-dia|del mediodía|中午",
    12: "pm|p.m|p.m.|p. m.|nachm.|nachmittags|abends|in the afternoon|in the evening|da tarde|de la tarde"
    "|م|下午|傍晚|午後|오후|ös",
    18: "nachts|at night|midnight|da noite|meia-noite|de la noche|晚上",
}
_FIRST_HOUR = {name: hour for hour, names in _PARTS_OF_DAY.items() for name in names.split("|")}
_PART = "|".join(r"\s".join(map(re.escape, name.split())) for name in _FIRST_HOUR)
_DATE = r"(?P<date>\d{1,4}\u200f?[./-] ?\d{1,2}\u200f?[./-] ?\d{1,4}\.?,?)"
_TIME = (
    rf"(?:(?P<before>{_PART})\s?)?(?P<hour>\d\d?)(?P<minutes>(?:[:.]\d\d){{1,2}}|\s?h\s?\d\d)(?:\s?(?P<after>{_PART}))?"
)
_AT = r"،?\s(?:(?:à|às|klo|kl\.?|г\.,?)\s)?"
_STYLES = {
    style: re.compile(rf"[\u200e\u200f\ufeff]*{stamp}\s(?P<rest>.*)", re.IGNORECASE)
    for style, stamp in {
        "Android": rf"{_DATE}{_AT}{_TIME}\s[-–]",
        "iPhone": rf"\[{_DATE}{_AT}{_TIME}\]:?",
        "web": rf"\[{_TIME}[,،]\s{_DATE}\]",
    }.items()
}
_MEDIA = re.compile(
    r"\u200e<[^<>:]+: [^<>]{0,300}\.\w+>|<attached: [^>]{0,300}>|\u200e\w+ omitted$"
    r"|\A\u200e?\S{1,300}\.\w{1,9} \(file attached\)"
    r"|\A<[^<>\n]*(?:omitted|omitido|ausgeschlossen|omis|omessi|oculta|weggelaten)>"
)
# An iPhone begins whatever it says itself with U+200E. But so may a person's message, from a right-to-left keyboard.
_IPHONE_NOTICES = (
    r"Messages (?:and calls|to this \w+) are (?:now secured with )?end-to-end encrypt.*|.{0,80} is a contact\.?",
    r"(?:This message was deleted|You deleted this message)(?: as admin| by admin.*)?\.?|Waiting for this message.*",
    r"(?:(?:Missed|Silenced) )?(?:group )?(?:voice|video) call(?:[.,] .{0,60})?\.?|(?:Contact card|video note) omitted",
    r"(?:You|.{1,60}) (?:created (?:this |the )?group|changed (?:the (?:subject|group)|this group's|their phone)|"
    r"turned o(?:n|ff) disappearing|joined using|pinned a message).*",
    r"Your security code with .*|You (?:un)?blocked this.*",
    r"Nachrichten und Anrufe sind Ende-zu-Ende.*|\w+ weggelassen|Diese Nachricht wurde gelöscht\.?",
    r"Du hast diese Nachricht gelöscht\.?|(?:Verpasster )?(?:Sprach|Video)anruf(?:[.,] .{0,60})?",
    r"Los mensajes y las llamadas están cifrados.*|\w+ omitid[oa]|(?:Se eliminó|Eliminaste) este mensaje\.?",
    r"Les messages et les appels sont chiffrés.*|\w+ (?:absente?|omise?|retirée?)|Ce message a été supprimé\.?",
    r"As mensagens e (?:as )?\w+ são protegidas.*|\w+ ocultad[oa]|Mensagem apagada\.?",
    r"I messaggi e le chiamate sono crittografati.*|\w+ omess[oa]|Questo messaggio è stato eliminato\.?",
    r"Berichten en \w+ (?:zijn|worden) end-to-end.*|\w+ weggelaten|Dit bericht is verwijderd\.?",
)
_NOTICE = re.compile(
    rf"\A\u200e+(?i:{'|'.join(_IPHONE_NOTICES)})\Z|\u200e<[^<>]*>\Z|<This message was edited>"
    r"|\A(?:This message was deleted|You deleted this message)\.?\Z|\Anull\Z"
)
_TITLE = re.compile(r"whatsapp.*? (?:with|mit|con|com|avec|met|-) (?P<name>.+?)(?: ?\(\d+\))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Stamped:
    stamp: str
    """The date as it is written, and the time on a 24-hour clock."""
    style: str
    rest: str


def stamped(line: str) -> Stamped | None:
    for style, pattern in _STYLES.items():
        if found := pattern.match(line):
            return Stamped(_plain(found), style, found["rest"].rstrip())
    return None


def has_media(text: str) -> bool:
    return bool(_MEDIA.search(text))


def own_words(text: str) -> str:
    """A message without WhatsApp's notices and its placeholders for media."""
    return _NOTICE.sub("", _MEDIA.sub("", text))


def chat_name(file_name: str) -> str | None:
    """The "Bo" of "WhatsApp Chat with Bo"."""
    return title["name"] if (title := _TITLE.search(file_name)) else None


def _plain(found: re.Match[str]) -> str:
    hour = int(found["hour"])
    if part := " ".join((found["before"] or found["after"] or "").lower().split()):
        first = _FIRST_HOUR[part]
        hour = (first + (hour - first) % 12) % 24
    date = found["date"].replace("\u200f", "")
    return f"{date} {hour}{''.join(found['minutes'].lower().replace('h', ':').split())}"
