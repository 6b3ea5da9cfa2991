"""Reads what mail programs write in several languages: "Re:" and "Fwd:", and the headers above quoted text."""

import re

_PREFIXES = re.compile(r"(?:(?:re|aw|sv|(?P<forward>fwd?|wg|tr))\s*:\s*)*", re.IGNORECASE)
_FORWARD = re.compile(
    r"^[> ]*(?:-+ ?(?:Forwarded message|Weitergeleitete Nachricht|Message transféré|Mensaje reenviado) ?-+"
    r"|Begin forwarded message:)",
    re.IGNORECASE | re.MULTILINE,
)
# Outlook marks no line of what it quotes. It puts a rule or the old headers above it.
_ORIGINAL = re.compile(
    r"^(?:-+ ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original) ?-+"
    r"|(?:_{10,}\s+)?\*?(?:From|Von|De|Van|Da) ?:.*\n"
    r"\*?(?:Sent|Date|Gesendet|Envoyé|Enviado|Verzonden|Inviato)[^:\n]{0,4}:)",
    re.IGNORECASE | re.MULTILINE,
)
# "On 3 May, Bo wrote:", which a long address may push onto a second line.
_ATTRIBUTION = re.compile(
    r"^(?:(?:On|Am|Le|El|Il|Op|Em) .{0,99}\d.{0,200}\n)?"
    r".*\b(?:wrote|writes|schrieb|écrit|escribió|scritto|schreef|escreveu)\b.{0,200}:\n\s*(?=>)",
    re.MULTILINE,
)
_UNMARKED = re.compile(r"^On .{0,99}\d.{0,200}\swrote:\n(?!\s*>)", re.MULTILINE)
_QUOTED = re.compile(r"^ ?>(?!From ).*\n?", re.MULTILINE)


def read_subject(subject: str) -> tuple[str, bool]:
    """The subject without its prefixes, and whether one of them marks a forwarded mail."""
    prefixes = _PREFIXES.match(subject)
    return _PREFIXES.sub("", subject, count=1), bool(prefixes and prefixes["forward"])


def unattributed_quotes(body: str) -> str:
    """The lines that are marked as quoted, if nothing says that they come from another mail."""
    is_from_a_mail = any(mark.search(body) for mark in (_ATTRIBUTION, _ORIGINAL, _UNMARKED, _FORWARD))
    return "" if is_from_a_mail else "".join(_QUOTED.findall(body)).strip()


def own_and_forwarded(body: str, *, is_forward: bool) -> tuple[str, str]:
    """The sender's own words, and any that they pass on. What a reply quotes is in another mail, and is dropped."""
    body = "\n".join(line.rstrip() for line in body.split("\n"))
    forward = _FORWARD.search(body)
    if forward and not is_forward and forward[0].startswith(">"):
        forward = None  # this is a reply to the mail that forwarded it
    starts = [mark.start() for mark in (forward, _ORIGINAL.search(body), _UNMARKED.search(body)) if mark]
    end = min(starts, default=len(body))
    passed_on = is_forward or (forward and forward.start() == end)
    own = _QUOTED.sub("", _ATTRIBUTION.sub("", body[:end]))
    return re.sub(r"\n{3,}", "\n\n", own).strip(), body[end:].strip() if passed_on else ""
