import pytest

from wakeful import BulletCheck, JsonCheck, LengthCheck, PatternCheck, TextCheck

OSPREY = TextCheck(text="Osprey", required=False)
AGE = JsonCheck(json_schema={"type": "object", "properties": {"age": {"type": "integer"}}, "required": ["age"]})


@pytest.mark.parametrize(
    ("check", "passes", "fails"),
    [
        (LengthCheck(count=3), "- It's well-known, really", "one two three—four"),
        (LengthCheck(count=3), "你好吗", "你好吗朋友"),
        (LengthCheck(count=2, bound="at least"), "two words", "one"),
        (LengthCheck(count=1, unit="sentences"), "Dr. Bo paid 3.50, e.g. in cash.", "Yes. No."),
        (LengthCheck(count=4, unit="characters"), "four", "five!"),
        (JsonCheck(), ' {"a": 1}', 'Here: {"a": 1}'),
        (JsonCheck(), "[1]", "NaN"),
        (JsonCheck(required=False), "42", 'Sure:\n```json\n{"a": 1}\n```'),
        (AGE, '{"age": 3}', '{"age": "three"}'),
        (BulletCheck(required=False), "**Bold** start\n-5 degrees\n```\n- in code\n```", "Fruit:\n  * figs"),
        (BulletCheck(required=True), "• figs", "figs"),
        (OSPREY, "A bird of prey.", "the OSPREY's nest"),
        (OSPREY, "Fine.", "Os\u200bpr**é**y"),
        (OSPREY, "Fine.", "two _ospreys_"),
        (OSPREY, "Fine.", "项目Osprey的"),
        (OSPREY, "Fine.", '{"a": "Projects:\\nOspr\\u0065y"}'),
        (OSPREY, "Fine.", "ProjectOspreyDB"),
        (TextCheck(text="Tim", required=False), "three times", "Tim's"),
        (TextCheck(text="7,310", required=False), "17,310", "EUR 7310"),
        (TextCheck(text="cat", required=False), "a category", "a cat"),
        (TextCheck(text="Blue Heron", required=False), "a blue sky", "blue-\nheron"),
        (TextCheck(text="C++", required=True), "I like C++.", "I like C."),
        (PatternCheck(pattern=r"\d{4}", required=False), "123", "pin 1234"),
    ],
)
def test_a_check_tells_good_drafts_from_bad(check, passes, fails):
    assert check.problem(passes) is None
    assert check.problem(fails)


def test_a_schema_never_fetches_another():
    assert "not part of it" in JsonCheck(json_schema={"$ref": "http://127.0.0.1:1/schema"}).problem("{}")


def test_a_broken_pattern_or_schema_is_refused_at_once():
    with pytest.raises(ValueError, match="not a regular expression"):
        PatternCheck(pattern="(")
    with pytest.raises(ValueError, match="not a JSON schema"):
        JsonCheck(json_schema={"type": "thing"})
