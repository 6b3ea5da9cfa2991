"""A small file of each format that we parse ourselves, and pieces of syntax to damage them with."""

import json

from support.exports import NOON, gpt_conversation, gpt_message, mail, mail_with, mbox, telegram_chat, telegram_message

CLAUDE = {"uuid": "a", "parent_message_uuid": "0", "sender": "human", "content": [{"type": "text", "text": "Hot"}]}
SAMPLES = {
    "csv": 'My runs\nDate,Time,Route,Notes\n13/03/2024,18:30,Canal,"windy,\ncold"\n2024-04-02,,Hill,\n',
    "jsonl": '{"ts": 1710354600, "role": "user", "content": [{"text": "Hot"}]}\n{"km": [1, {"a": 2}]}\n',
    "json": '{"owner": "Bo", "runs": [{"day": "2024-03-13", "km": 8.4}, {"text": "Hot"}]}',
    "whatsapp": "13/03/2024, 6:30 PM - Bo: Hot\nvery\n14/03/2024, 18:31 - Ana: \u200e<attached: 1.jpg>\n",
    "notes": "---\ndate: 2024-03-01\ntags: [a, b]\nauthor: Bo\n---\nHot %%x%% `y`\n18:30 Bo: very hot\n",
    "mail": mbox(
        mail("Hot\n\nOn 1 Mar, Bo wrote:\n> x", To="=?utf-8?q?Z?= <z@a.b>"), mail_with({"a.csv": "a\nb"}).decode()
    ),
    "chatgpt": json.dumps([gpt_conversation(gpt_message("user", "Hot"), gpt_message("assistant", "Very"))]),
    "claude": json.dumps([{"uuid": "c", "created_at": "2024-03-01T12:00:00Z", "chat_messages": [CLAUDE]}]),
    "slack": json.dumps(
        [{"ts": f"{NOON}.1", "user": "U1", "text": "<@U2> <https://a.b|c>", "blocks": [{"text": "d"}]}]
    ),
    "telegram": json.dumps(telegram_chat(telegram_message(1, "Bo", ["a", {"type": "bold", "text": "b"}]))),
    "mem0": json.dumps({"results": [{"id": "1", "memory": "Hot", "user_id": "a", "metadata": {"w": 0.5}}]}),
    "ics": "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Hot\nDTSTART:20240313T093000\nRRULE:FREQ=DAILY\n"
    "END:VEVENT\nEND:VCALENDAR",
    "vcf": "BEGIN:VCARD\nVERSION:3.0\nN:Lind;Bo;;;\nTEL;TYPE=CELL:1\nEND:VCARD\n",
}
PIECES = [
    *" \n\t\"',;:<>[]{}()\\%`-=*#@1a\u200e【\ue200",
    "\n\n",
    "> ",
    "1/",
    "1:",
    "a: ",
    "=?a?q?",
    "%%",
    "```",
    'x","y\n',
    "re:",
]
