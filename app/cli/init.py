"""`wakeful init`."""

import sys
from typing import Annotated

import typer

from wakeful.app.cli.terminal import open_mind, say
from wakeful.cognition.types.errors import InvalidInput

EXAMPLES = """\
Name a model as provider:name, such as openai:gpt-4.1-mini or anthropic:claude-haiku-4-5.
For Ollama, vLLM, llama.cpp or OpenRouter, give the server's own name for it, and then its address."""


def init(
    context: typer.Context,
    model: Annotated[str | None, typer.Option(help="The chat model, as provider:name.")] = None,
    base_url: Annotated[str | None, typer.Option(help="The address of an OpenAI-compatible server.")] = None,
) -> None:
    """Choose a model, test it with one call, and save it in config.toml."""
    from wakeful.app.config import CONFIG, save_config
    from wakeful.app.health import prove_model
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
    mind = open_mind(context, model=model, base_url=address, api_key=key or variables.get("WAKEFUL_API_KEY", ""))
    say(prove_model(mind), "green")
    save_config(mind.home / CONFIG, {"model": model, "base_url": address or None, "api_key": key or None})
    say(f"Saved in {mind.home / CONFIG}. Now try: wakeful chat")
    if variables.get("WAKEFUL_MODEL", model) != model:
        say("WAKEFUL_MODEL names another model and takes precedence. Unset it to use this one.", "yellow")
