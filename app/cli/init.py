"""`wakeful init`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind, read_settings
from wakeful.app.cli.terminal import say
from wakeful.cognition.types.errors import InvalidInput

EXAMPLES = """\
Name a model as provider:name, such as openai:gpt-4.1-mini or anthropic:claude-haiku-4-5.
For Ollama, vLLM, llama.cpp or OpenRouter, give the server's own name for it, and then its address."""


def init(
    context: typer.Context,
    model: Annotated[str | None, typer.Option(help="The chat model, as provider:name.")] = None,
    base_url: Annotated[str | None, typer.Option(help="The address of an OpenAI-compatible server.")] = None,
    embedder: Annotated[
        str | None, typer.Option(help="The embedder, such as multilingual. Without --model, only this is set.")
    ] = None,
) -> None:
    """Choose a model and an embedder, test them, and save them in config.toml."""
    model = model or context.obj["model"]
    if model or base_url or not embedder:
        _choose_model(context, model, base_url)
    if embedder := embedder or (None if model else _offer_multilingual(context)):
        _choose_embedder(context, embedder)
    say("Now try: wakeful chat")


def _choose_model(context: typer.Context, model: str | None, base_url: str | None) -> None:
    from wakeful.app.config import CONFIG
    from wakeful.app.model_check import check_model, context_on_server, context_problems
    from wakeful.app.settings import environment

    key = None
    if not model and not sys.stdin.isatty():
        raise InvalidInput("Name the model with --model, or run this in a terminal.")
    if not model:
        say(EXAMPLES)
        model = typer.prompt("Model").strip()
        base_url = base_url or typer.prompt("Address (empty for the provider's own)", "", show_default=False).strip()
        key = typer.prompt(
            "Key (empty if none, or in the environment)", "", hide_input=True, show_default=False
        ).strip()
    variables = environment()
    # Ignore the address and key in config.toml: they are the previous model's, and that key must not go to a new one.
    address = base_url or variables.get("WAKEFUL_BASE_URL", "")
    chosen = {"model": model, "base_url": address, "api_key": key or variables.get("WAKEFUL_API_KEY", "")}
    served = context_on_server(read_settings(context, **chosen))
    mind = open_mind(context, **chosen, gateway={"context_tokens": served} if served else None)
    check = check_model(mind)
    served = served or context_on_server(mind.runtime.settings)  # the model is loaded now
    say(check.summary, "green")
    for problem in [*check.problems, *(context_problems(served, served) if served else [])]:
        say(problem, "yellow")
    _save(mind.home / CONFIG, {"model": model, "base_url": address or None, "api_key": key or None}, served)
    if variables.get("WAKEFUL_MODEL", model) != model:
        say("WAKEFUL_MODEL names another model and takes precedence. Unset it to use this one.", "yellow")


def _save(path: Path, chosen: dict[str, str | None], served: int | None) -> None:
    from wakeful.app.config import read_config, save_config

    old = read_config(path)
    old_size = old.get("gateway", {}).get("context_tokens")
    is_another = "model" in old and any(old.get(name) != chosen[name] for name in ("model", "base_url"))
    save_config(path, chosen)
    if served:
        save_config(path, {"context_tokens": served}, "gateway")
        say(f"The server gives it a context of {served:,} tokens.")
    elif old_size and is_another:
        save_config(path, {"context_tokens": None}, "gateway")
        say(f"Removed context_tokens = {old_size} from [gateway], since it was the previous model's.")
    elif chosen["base_url"] and not old_size:
        say("The server does not tell its context size. If you know it, set context_tokens under [gateway].")
    say(f"Saved in {path}.")


def _offer_multilingual(context: typer.Context) -> str | None:
    from wakeful.memory.recall.embedders import DEFAULT_EMBEDDER, MULTILINGUAL

    settings = read_settings(context)
    if settings.embedder != DEFAULT_EMBEDDER or settings.embedder_url:  # the user has chosen already
        return None
    say("Memory is searched by meaning in English. For other languages there is a larger embedder, of 118 MB.")
    return MULTILINGUAL if typer.confirm("Use the multilingual embedder?") else None


def _choose_embedder(context: typer.Context, embedder: str) -> None:
    from wakeful.app.config import CONFIG, save_config
    from wakeful.app.settings import environment

    mind = open_mind(context, embedder=embedder)
    embedding = mind.runtime.home.embedding
    if embedding.wanted:
        embedding.loaded()  # downloads it, and raises if it does not work
    save_config(mind.home / CONFIG, {"embedder": embedder})
    say(f"The embedder is {embedding.name}. Saved in {mind.home / CONFIG}.", "green")
    vectors = mind.runtime.stores(mind.user).vectors
    if embedding.wanted and vectors.waiting(vectors.space()):
        say("To embed what is stored already, run: wakeful db reindex")
    if environment().get("WAKEFUL_EMBEDDER", embedder) != embedder:
        say("WAKEFUL_EMBEDDER names another embedder and takes precedence. Unset it to use this one.", "yellow")
