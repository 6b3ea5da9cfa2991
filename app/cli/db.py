"""`wakeful db`."""

import typer

from wakeful.app.cli.terminal import AsJson, console, note, open_mind, print_json, say

app = typer.Typer(help="Look after the store.", no_args_is_help=True)


@app.command()
def reindex(context: typer.Context, as_json: AsJson = False) -> None:
    """Embed every user's records again, drop other embedders' vectors, and rebuild the vector index."""
    from rich.progress import MofNCompleteColumn, Progress

    from wakeful.memory.search.reindexing import reindex as embed_again

    home, errors = open_mind(context)._assembly.home, console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Embedding", total=None)
        done = embed_again(home, lambda embedded, total: bar.update(task, completed=embedded, total=total))
    if as_json:
        print_json(done)
        return
    say(f"Embedded with {done.embedder}. Records: {done.records:,}. Users: {done.users:,}.")
    if not done.index_rebuilt:
        note("Another process has the vector index open. It will rebuild the index as it searches.")
