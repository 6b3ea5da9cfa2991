"""Describes the public interface of the Wakeful that is imported: a line for each class, function, command or route.

For a new release, run this under that release and commit the output as `data/RELEASE/surface.txt`.
"""

import inspect
import tempfile

from pydantic import BaseModel
from typer.main import get_command

import wakeful
from wakeful import testing
from wakeful.app.cli import app
from wakeful.app.settings import Settings


def describe():
    """Each public thing, with the names that it offers. A positional parameter is written `position:name`."""
    found = {"wakeful": wakeful.__all__, "testing": testing.__all__}
    for module in (wakeful, testing):
        for name in module.__all__:
            found.update(_object(name, getattr(module, name)))
    for kind in (wakeful.Mind, wakeful.MindMiddleware, wakeful.MindRetriever):
        found[f"{kind.__name__}()"] = _parameters(kind.__init__)
    del found["MindMiddleware"]  # only LangChain calls its methods
    found.update(_command("$ wakeful", get_command(app)))
    found.update(_section("settings", Settings))
    with tempfile.TemporaryDirectory() as home, wakeful.Mind(home, embedder="none") as mind:
        for name in found["Mind"]:
            if _is_ours(kind := type(getattr(mind, name))):
                found.update(_object(f"mind.{name}", kind))
        found.update(_routes(wakeful.create_app(mind).openapi()))
    return {name: list(offered) for name, offered in found.items() if not name.startswith("MindMiddleware.")}


def _is_ours(kind):
    return kind.__module__.startswith("wakeful")


def _object(name, value):
    if inspect.isfunction(value):
        yield f"{name}()", _parameters(value)
    elif inspect.isclass(value):
        defined = {key for kind in filter(_is_ours, value.__mro__) for key in vars(kind)}
        attributes = sorted(key for key in defined if not key.startswith(("_", "model_")))
        yield name, [*getattr(value, "model_fields", ()), *attributes]
        for key in attributes:
            if inspect.isfunction(method := inspect.getattr_static(value, key)):
                yield f"{name}.{key}()", _parameters(method)


def _parameters(function):
    given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    return [
        each.name if each.kind is each.KEYWORD_ONLY else f"{position}:{each.name}"
        for position, each in enumerate(given)
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _command(name, command):
    yield name, [flag for each in command.params for flag in each.opts + each.secondary_opts if flag.startswith("-")]
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {word}", subcommand)


def _section(name, model):
    yield name, model.model_fields
    for key, field in model.model_fields.items():
        if inspect.isclass(field.annotation) and issubclass(field.annotation, BaseModel):
            yield from _section(f"{name}.{key}", field.annotation)


def _routes(openapi):
    """A route offers its parameters, and the fields of its JSON body."""
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            model = openapi["components"]["schemas"].get(body.get("$ref", "").rpartition("/")[2], {})
            parameters = [each["name"] for each in operation.get("parameters", ())]
            yield f"{method.upper()} {path}", [*parameters, *model.get("properties", ())]


if __name__ == "__main__":
    for name, offered in sorted(describe().items()):
        print(name, "=", *offered)
