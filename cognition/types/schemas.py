"""Checks a value against a user's JSON schema."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from wakeful.cognition.types.limits import MAX_NESTING, is_too_deep
from wakeful.cognition.types.patterns import accept_pattern, first_match, too_slow


def accept_schema(schema: dict[str, Any]) -> dict[str, Any]:
    import jsonschema

    if is_too_deep(schema):
        raise ValueError(f"the schema is nested over {MAX_NESTING} deep")
    try:
        jsonschema.Draft202012Validator.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise ValueError(f"not a JSON schema: {error.message}") from error
    except RecursionError as error:
        raise ValueError("the schema is nested too deep") from error
    return schema


def schema_problem(value: object, schema: dict[str, Any]) -> str | None:
    """Why the value does not fit a JSON schema. References to other documents are never fetched."""
    from jsonschema.exceptions import best_match
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    try:
        error = best_match(_validator()(schema, registry=Registry()).iter_errors(value))
    except Unresolvable as missing:
        return f"the schema refers to {missing.ref}, which is not part of it"
    except RecursionError:
        return "it is nested too deep to be checked, or the schema refers to itself without end"
    except _Unchecked as stopped:
        return str(stopped)
    return error and f"{error.json_path} does not fit the schema: {error.message[:200]}"


class _Unchecked(Exception):
    """A pattern could not be run. It is not reported as a mismatch, since a `not` would turn that into a pass."""


def _matches(pattern: str, text: str) -> bool:
    try:
        return first_match(accept_pattern(pattern), text) is not None
    except TimeoutError:
        raise _Unchecked(too_slow(pattern)) from None
    except ValueError as error:
        raise _Unchecked(f"the schema's pattern /{pattern}/ is wrong: {error}") from error


@cache
def _validator() -> Any:
    """The library's validator, with a time limit on the keywords that run a pattern.

    One case has no limit: for `unevaluatedProperties`, the library runs the `patternProperties` again by itself.
    """
    import attrs
    from jsonschema import Draft202012Validator, ValidationError, validators

    def pattern(validator: Any, pattern: str, value: object, schema: object) -> Iterator[ValidationError]:
        if isinstance(value, str) and not _matches(pattern, value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    def pattern_properties(validator: Any, patterns: Any, value: object, schema: object) -> Iterator[ValidationError]:
        for key, inner in value.items() if isinstance(value, dict) else ():
            for matching in (each for each in patterns if _matches(each, key)):
                yield from validator.descend(inner, patterns[matching], path=key, schema_path=matching)

    def additional_properties(validator: Any, allowed: object, value: object, schema: Any) -> Iterator[ValidationError]:
        if isinstance(value, dict):
            patterns, named = schema.get("patternProperties", ()), {"properties": schema.get("properties", {})}
            rest = {key: inner for key, inner in value.items() if not any(_matches(each, key) for each in patterns)}
            yield from Draft202012Validator.VALIDATORS["additionalProperties"](validator, allowed, rest, named)

    keywords = {
        "pattern": pattern,
        "patternProperties": pattern_properties,
        "additionalProperties": additional_properties,
    }
    bounded = validators.extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call]
    bounded.evolve = attrs.evolve  # the library's `evolve` goes back to its own validator at each "$schema"
    return bounded
