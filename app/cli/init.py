"""`wakeful init`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wakeful.app.cli.terminal import open_mind, read_settings, say
from wakeful.cognition.types.errors import InvalidInput

EXAMPLES = """\
Name a model as provider:name, such as openai:gpt-4.1-mini or anthropic:claude-haiku-4-5.
For Ollama, vLLM, llama.cpp or OpenRouter, give the server's own name for it, and then its address."""


def init(
    context: typer.Context,
    model: Annotated[str | None, typer.Option(help="The chat model, as provider:name.")] = None,
    base_url: Annotated[str | None, typer.Option(help="The address of an OpenAI-compatible server.")] = None,
) -> None:
    """Choose a model, test it with a tool call, and save it in config.toml."""
    from wakeful.app.config import CONFIG
    from wakeful.app.model_check import context_on_server, context_problems, prove_model
    from wakeful.app.settings import environment

    model, key = model or context.obj["model"], None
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
    proof = prove_model(mind)
    served = served or context_on_server(mind.runtime.settings)  # the model is loaded now
    say(proof.summary, "green")
    for problem in [*proof.problems, *(context_problems(served, served) if served else [])]:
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
    say(f"Saved in {path}. Now try: wakeful chat")
