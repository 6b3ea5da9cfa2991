"""`wakeful db`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.filesize import decimal

from wakeful.app.cli.context import open_mind, read_settings
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import note, print_json, print_list, print_result, progress_bar, say
from wakeful.cognition.types.errors import NotFound, StoreError

if TYPE_CHECKING:
    from wakeful.app.mind import Mind

app = typer.Typer(help="Back up, restore and maintain the store.", no_args_is_help=True)


@app.command()
def backup(
    context: typer.Context,
    path: Annotated[str | None, typer.Argument(help="A new file, or a folder. Unset, the home's backups.")] = None,
    as_json: AsJson = False,
) -> None:
    """Back up every user's store and notes to one file. Other processes may go on writing."""
    made = _open_existing(context).db.backup(path)
    print_result(made, as_json, f"Backed up to {made.path} ({decimal(made.size)}).")


@app.command()
def backups(context: typer.Context, as_json: AsJson = False) -> None:
    """List the backups in the home, oldest first. This works when the store is damaged."""
    from wakeful.memory.maintenance.backups import ON_POSTGRES, Backups

    settings = read_settings(context)
    found = Backups(settings.home).all()
    rows = ([b.time.astimezone(settings.zone), b.kind, decimal(b.size), b.path.name] for b in found)
    none = ON_POSTGRES if settings.database_url else "No backups yet. `wakeful db backup` makes one."
    print_list(found, as_json, ["made", "kind", "size", "name"], rows, none)


@app.command()
def restore(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A backup's path, or its name in the home's backups.")],
    force: Annotated[
        bool, typer.Option("--force", help="Replace the mind that is there, after backing it up.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Verify a backup and restore it, for every user. No other process may have the home open."""
    from wakeful.app import restore

    done = restore.restore(path, context.obj["home"], force=force)
    kept = f"\nWhat it replaced is kept in {done.replaced.path}." if done.replaced else ""
    print_result(done, as_json, f"Restored {done.backup.path}, made on {done.backup.time:%Y-%m-%d at %H:%M} UTC.{kept}")


@app.command()
def dump(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A new file, such as mind.jsonl.")],
    all_users: Annotated[bool, typer.Option("--all-users", help="Dump every user, not only this one.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a user's mind as JSON Lines, to read or to load elsewhere."""
    from wakeful.memory.folders import NOTES

    if path == Path("-"):
        raise typer.BadParameter("a dump goes to a file, not to standard output.", param_hint="PATH")
    mind = _open_existing(context)
    done = mind.db.dump(path, all_users=all_users)
    if as_json:
        print_json(done)
        return
    say(f"Dumped {', '.join(done.users) or 'nobody'} to {done.path}. {_sizes(done.rows)}")
    if done.left_out:
        lost = ", ".join(f"{count:,} of {name}" for name, count in done.left_out.items())
        note(f"Left out as damaged: {lost}. See `wakeful db check`.", "yellow")
    if any((notes := mind.home / NOTES).rglob("*.md")):
        note(f"A dump has no notes. They are plain files, in {notes}.")


@app.command()
def load(
    context: typer.Context, path: Annotated[Path, typer.Argument(help="A dump.")], as_json: AsJson = False
) -> None:
    """Add a dump's users to this home, all or nothing. A user who has data here is refused."""
    mind = open_mind(context)
    done = mind.db.load(path)
    if as_json:
        print_json(done)
        return
    if done.already_loaded:
        say(f"Loaded from this dump before, and left alone: {', '.join(done.already_loaded)}.")
    if done.users or not done.already_loaded:
        say(f"Loaded {', '.join(done.users) or 'nobody'}. {_sizes(done.rows)}")
    if done.users and mind.user not in done.users:
        note(f"Users keep their names. You are {mind.user}: choose another with --user.")


@app.command()
def prune(context: typer.Context, as_json: AsJson = False) -> None:
    """Delete traces older than db.trace_days, and scheduled backups beyond db.backups_kept."""
    done = _open_existing(context).db.prune()
    text = f"Pruned. Traces: {done.traces:,}. Shared blocks: {done.blocks:,}. Backups: {len(done.backups):,}."
    print_result(done, as_json, text)


@app.command()
def check(context: typer.Context, as_json: AsJson = False) -> None:
    """Look for damage in the store and its indexes, and say what to do. Exits with 1 if there is any."""
    from wakeful.memory.maintenance.integrity import RESTORE, Problem

    try:
        problems = _open_existing(context).db.check()
    except StoreError as error:
        is_a_file = not read_settings(context).database_url
        advice = f"If it is damaged: {RESTORE}" if is_a_file else "See the Postgres server's log."
        problems = [Problem(part="store", detail=str(error), advice=advice)]
    if as_json:
        print_json(problems)
    elif problems:
        for problem in problems:
            say(f"{problem.part}: {problem.detail}", "red")
        say("\n".join(dict.fromkeys(problem.advice for problem in problems)))
    else:
        say("The store, its references, traces, keyword index and vectors are sound.")
    raise typer.Exit(1 if problems else 0)


@app.command()
def schema(context: typer.Context) -> None:
    """Print the SQL that makes the store's tables and indexes."""
    say(open_mind(context).db.schema())


@app.command()
def migrate(context: typer.Context) -> None:
    """Back up an older store and bring it up to this version, as any command that opens it does."""
    from wakeful.memory.db.schema import REVISION

    home = open_mind(context).runtime.home
    if home.db.migrated_from:
        backup = f", after a backup in {home.backups.folder}" if home.db.path else ""
        say(f"Migrated from revision {home.db.migrated_from} to {REVISION}{backup}.")
    else:
        say(f"The store is up to date, at revision {REVISION}.")


@app.command()
def reindex(context: typer.Context, as_json: AsJson = False) -> None:
    """Embed every user's records again, drop other embedders' vectors, and rebuild the vector index."""
    from wakeful.memory.recall import reindex

    home = open_mind(context).runtime.home
    with progress_bar(counted=True) as bar:
        task = bar.add_task("Embedding", total=None)
        done = reindex.reindex(home, lambda embedded, total: bar.update(task, completed=embedded, total=total))
    print_result(done, as_json, f"Embedded with {done.embedder}. Records: {done.records:,}. Users: {done.users:,}.")
    if not done.index_rebuilt and not as_json:
        reason = home.index.fault() or "another process has it open"
        note(f"The vector index will be rebuilt as it is searched, since {reason}.")


def _open_existing(context: typer.Context) -> "Mind":
    """Like `open_mind`, but creates no new mind. Otherwise a mistyped home would be backed up or pass its check."""
    from wakeful.memory.maintenance.restore import holds_a_mind

    settings = read_settings(context)
    if not settings.database_url and not holds_a_mind(home := settings.home):
        raise NotFound(f"There is no mind in {home}. Name its folder with --home or WAKEFUL_HOME.")
    return open_mind(context)


def _sizes(rows: Mapping[str, int]) -> str:
    return f"Records: {rows.get('records', 0):,}. Rows in all: {sum(rows.values()):,}."
