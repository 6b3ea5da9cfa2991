"""The words that the console, `wakeful trace` and the demo show for the names that a trace stores."""

PLAIN = {
    # Who offers a note for the workspace.
    "perception": "the message",
    "secretary": "calendar",
    "postman": "mail",
    "librarian": "recalled record",
    "historian": "fact",
    "valet": "preference",
    "working_memory": "from the last turns",
    "skills": "skill",
    "chronicler": "thread summary",
    "critic": "conflict",
    "observer": "event",
    "goals": "goal",
    "timekeeper": "reminder",
    "introspector": "self-state",
    "wanderer": "loose association",
    # Why a note won or lost.
    "below the ignition threshold": "too weak a match",
    "the user's message does not compete": "always shown",
    "too weak under high load": "too weak for a full prompt",
    # Why an episode stopped.
    "asked": "asked you",
    "awaiting_approval": "waits for approval",
    "budget_exceeded": "out of tokens",
    "call_limit": "out of model calls",
    "model_error": "the model failed",
    "pass_limit": "too many rounds of tools",
    "revision_limit": "a rule was still unmet",
    "silence": "nothing to say",
    "withheld": "a rule forbade the reply",
}
