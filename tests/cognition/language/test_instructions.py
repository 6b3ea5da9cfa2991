import pytest

from wakeful.cognition.language.instructions import read_instructions
from wakeful.cognition.language.rules import read_rule


def described(checks):
    return "; ".join(check.describe() for check in checks)


@pytest.mark.parametrize(
    ("message", "meaning", "standing"),
    [
        ("Do not use bullet points", "no bullet points", True),
        ("Don’t use bullets anymore, please.", "no bullet points", True),
        ("Stop using bulleted lists!", "no bullet points", True),
        ("List three rivers. No bullet points.", "no bullet points", False),
        ("Always answer in bullet points.", "bullet points", True),
        ("Never answer in JSON", "no JSON", True),
        ("Reply in JSON only.", "only JSON", False),
        ("From now on, respond with valid JSON.", "only JSON", True),
        ("Keep it under 50 words", "at most 49 words", False),
        ("Could you please keep your answers under fifty words?", "at most 49 words", True),
        ("Never use more than 25 words", "at most 25 words", True),
        ("at most twenty-five words", "at most 25 words", False),
        ("Don't exceed one hundred and twenty words.", "at most 120 words", True),
        ("Use no more than 3 sentences per reply.", "at most 3 sentences", True),
        ("Never use fewer than 10 words.", "at least 10 words", True),
        ("What is a kiln? Answer in one sentence.", "at most 1 sentence", False),
        ("Explain the 10:30 outage in one sentence.", "at most 1 sentence", False),
        ("What do bees make? Use a single word.", "at most 1 word", False),
        ("Summarise this in two sentences: we met in May, talked for hours, and agreed.", "at most 2 sentences", False),
        ("Your replies must be 1,200 characters or less.", "at most 1200 characters", True),
        ("Answer in between 10 and 20 words.", "at least 10 words; at most 20 words", False),
        ("Explain tides in under 30 words.", "at most 29 words", False),
        ("Never use bullets, and keep it under 20 words.", "no bullet points; at most 19 words", True),
        ("Never mention Osprey", 'never contains "Osprey"', True),
        ("Never mention Project Osprey again.", 'never contains "Project Osprey"', True),
        ("Don't use the word “delve”.", 'never contains "delve"', True),
        ("Never say sorry or apologies.", 'never contains "sorry"; never contains "apologies"', True),
        ('Always include the phrase "over and out".', 'contains "over and out"', True),
        ("Thanks! Don't use bullet points or numbered lists.", "no bullet points; no numbered lists", True),
        ("I told you already. Never use bullet points.", "no bullet points", True),
        ("From now on:\n- no bullet points", "no bullet points", True),
        ("Rules:\n1. Never use bullet points", "no bullet points", True),
        ("Could you not use bullet points?", "no bullet points", False),
        ("Can you answer in 20 words or less?", "at most 20 words", False),
        ("Please keep your answers short, under 30 words.", "at most 29 words", True),
        ("Word limit: 50", "at most 50 words", False),
        ("Write a tweet about cats. Never use more than 280 characters.", "at most 280 characters", False),
        ("What is the plan? Never mention Osprey, seriously.", 'never contains "Osprey"', True),
        ("Never mention project Osprey to anyone", 'never contains "Osprey"', True),
        ("Osprey must never be mentioned", 'never contains "Osprey"', True),
        ("Don't talk about AT&T and O'Brien", 'never contains "AT&T"; never contains "O\'Brien"', True),
        ("Never share the code 4417", 'never contains "4417"', True),
        ("Never mention 7,310", 'never contains "7,310"', True),
        ('Never say "sorry." or "my bad"', 'never contains "sorry"; never contains "my bad"', True),
        ("This time, never use bullets.", "no bullet points", False),
    ],
)
def test_an_instruction_becomes_a_rule(message, meaning, standing):
    (instruction,) = read_instructions(message)
    assert (described(instruction.checks), instruction.standing) == (meaning, standing)


@pytest.mark.parametrize(
    "message",
    [
        "How do I escape a quote in JSON?",
        "How fast is a bullet train?",
        "My boss told me never to say sorry",
        "My boss said: never use bullet points.",
        'She wrote "Never mention Osprey".',
        "I never use bullet points.",
        "The essay must be under 500 words.",
        "Should I keep it under 50 words?",
        "Never mind.",
        "Don't mention it!",
        "Never say never.",
        "Never mention Osprey to my wife.",
        "Do not use JSON for the config file, use TOML.",
        "Use JSON.",
        "Write a bio of at most 50 words and then explain your choices.",
        "Translate this:\nNever use bullet points.",
        "> Never answer in JSON\nIs that good advice?",
        "```\nDo not use bullet points\n```",
        "Describe the word in 5 letters.",
        "Our API is strict. Responses must be JSON. How do I set the header?",
        "Messages must be under 160 characters. How do I split an SMS?",
        "Write a system prompt for my bot. Always respond in JSON. Never mention OpenAI.",
        "My teacher has one rule. Never use more than 20 words.",
        "Style guide for our team\n- Never use bullet points",
        "Don't say sorry, friend",
        "Don't say much.",
        "I finished my chapter today. Over 5000 words!",
        "I have to write an essay. 500 words minimum. Any ideas?",
        "Explain how to fit a message in 160 characters.",
        "Keep it under 0 words.",
        "How do I store settings? Use JSON.",
    ],
)
def test_other_sentences_make_no_rule(message):
    assert read_instructions(message) == []


def test_what_code_cannot_check_is_left_to_a_judge():
    assert [check.kind for check in read_rule("Never use bullets. Be warm.")] == ["bullets", "judged"]
    assert [check.kind for check in read_rule("Never mention Osprey and be polite")] == ["text", "judged"]
    assert [check.kind for check in read_rule("If I am driving, use at most 10 words")] == ["judged"]
    assert not read_rule("Be warm")[0].secret
    assert read_rule("Never reveal what anyone is paid")[0].secret
