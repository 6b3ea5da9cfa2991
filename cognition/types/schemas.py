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
    """A pattern could not be tried. That is no mismatch, which a `not` would turn into a pass."""


@cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators

    def pattern(validator: object, pattern: str, value: object, schema: object) -> Iterator[ValidationError]:
        try:
            if isinstance(value, str) and first_match(accept_pattern(pattern), value) is None:
                yield ValidationError(f"{value!r} does not match {pattern!r}")
        except TimeoutError:
            raise _Unchecked(too_slow(pattern)) from None
        except ValueError as error:
            raise _Unchecked(f"the schema's pattern /{pattern}/ is wrong: {error}") from error

    return validators.extend(Draft202012Validator, {"pattern": pattern})  # type: ignore[no-untyped-call]
