"""A pattern that is quadratic would take minutes on each of these texts, and hold up every other thread meanwhile."""

import json
import re
from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from wakeful import JsonCheck, PatternCheck
from wakeful.cognition.attention.prediction import is_as_expected
from wakeful.cognition.language.chat_uis import split_message
from wakeful.cognition.language.dates import read_spans
from wakeful.cognition.language.entities import entities
from wakeful.cognition.language.promises import promises
from wakeful.cognition.language.topics import names_in
from wakeful.cognition.language.yes_no import invites_an_answer
from wakeful.cognition.types import patterns
from wakeful.graphs.llm.messages import visible

MANY = 200_000


def test_a_date_is_found_after_a_long_blank():
    (span,) = read_spans(" " * MANY + "2024年5月3日", datetime(2027, 3, 10, tzinfo=UTC), range(2020, 2028))
    assert span.start == datetime(2024, 5, 3, tzinfo=UTC)


def test_a_link_is_found_after_one_that_never_closes():
    assert "Kiel" in entities("[[" + " " * MANY + "[[Kiel]]").values()


def test_a_promise_is_found_after_quotes_that_never_close():
    assert promises("“" * MANY + "\nI've sent the mail.") == [("sent", "I've sent the mail.")]


def test_a_name_is_found_after_a_long_word():
    assert names_in("a" * MANY + " Kiel") == {"kiel"}


def test_a_sentence_that_repeats_itself_invites_no_answer():
    assert not invites_an_answer("say " * (MANY // 4))


@pytest.mark.parametrize("tag", ["<mind>", "<attached_files>\n"])
def test_tags_that_never_close_are_text(tag):
    text = tag * (MANY // 4) + "Hello"
    assert visible(split_message(text).own) == text


@pytest.mark.parametrize("pattern", ["((a{1000}){1000}){100}", "(" * 5000 + ")" * 5000], ids=["large", "deep"])
def test_a_pattern_that_could_not_be_compiled_is_refused(pattern):
    with pytest.raises(ValidationError, match=r"repeats come to more than 100,000|not a regular expression"):
        PatternCheck(pattern=pattern)


def test_repeats_that_follow_each_other_add_up_and_do_not_multiply():
    check = PatternCheck(pattern=r"([0-9(]{2}){50}(\(a){100}b{100}(c){100}")
    assert check.problem("12" * 50 + "(a" * 100 + "b" * 100 + "c" * 100) is None


def test_a_schemas_pattern_that_backtracks_gets_a_verdict(monkeypatch):
    monkeypatch.setattr("wakeful.cognition.types.patterns.PATTERN_SECONDS", 0.05)
    check = JsonCheck(json_schema={"not": {"pattern": r"^(a|aa)+\1*b$"}})
    assert "could not be checked" in check.problem(json.dumps("a" * 200 + "bc"))
    assert check.problem('"c"') is None
    assert "does not fit" in check.problem('"aab"')


@pytest.mark.parametrize(
    "schema",
    [
        {"patternProperties": {"^(a|aa)+$": True}},
        {"additionalProperties": False, "patternProperties": {"^(a|aa)+$": True}},
        {"propertyNames": {"$schema": "https://json-schema.org/draft/2020-12/schema", "pattern": "^(a|aa)+$"}},
    ],
)
def test_a_schemas_pattern_for_keys_that_backtracks_gets_a_verdict(schema, monkeypatch):
    monkeypatch.setattr(patterns, "PATTERN_SECONDS", 0.05)
    assert "could not be checked" in JsonCheck(json_schema=schema).problem(json.dumps({"a" * 34 + "!": 1}))


def test_keys_are_checked_by_name_then_by_pattern_and_the_rest_are_additional():
    by_pattern = {"patternProperties": {"^n_": {"type": "number"}}, "additionalProperties": False}
    check = JsonCheck(json_schema={"properties": {"id": {}}, **by_pattern})
    assert check.problem('{"id": "a", "n_cats": 2}') is None
    assert "$.n_cats does not fit" in check.problem('{"n_cats": "two"}')
    assert "'dogs' was unexpected" in check.problem('{"id": "a", "n_cats": 2, "dogs": 1}')


def test_a_schema_that_refers_to_itself_without_end_gets_a_verdict():
    assert "refers to itself" in JsonCheck(json_schema={"$ref": "#"}).problem("{}")


def test_a_deep_schema_is_refused():
    with pytest.raises(ValidationError, match="nested over 100 deep"):
        JsonCheck(json_schema=json.loads('{"not":' * 400 + "{}" + "}" * 400))


@pytest.mark.parametrize("expect", ["^(a|aa)+$", re.compile("^(A|AA)+$", re.IGNORECASE)])
def test_a_tools_expect_that_backtracks_is_given_up(expect, monkeypatch):
    monkeypatch.setattr(patterns, "PATTERN_SECONDS", 0.05)
    assert is_as_expected(expect, "aaa")
    with pytest.raises(TimeoutError):
        is_as_expected(expect, "a" * 60 + "!")
