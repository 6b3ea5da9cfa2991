"""Writes ICS calendars."""


def event(summary, *lines, uid=None):
    return ["BEGIN:VEVENT", f"UID:{uid or summary}", f"SUMMARY:{summary}", *lines, "END:VEVENT"]


def ics(*parts):
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", *(line for part in parts for line in part), "END:VCALENDAR", ""]
    return "\r\n".join(lines).encode()
