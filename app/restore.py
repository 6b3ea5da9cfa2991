"""Restores a backup. This is not a method of `Mind`, because the home must be closed and may be too damaged to open."""

from wakeful.app.settings import load_settings
from wakeful.cognition.types.errors import InvalidInput
from wakeful.memory.maintenance import restore as restoring
from wakeful.memory.maintenance.backups import ON_POSTGRES
from wakeful.memory.maintenance.files import PathLike, accept_path
from wakeful.memory.maintenance.restore import Restored


def restore(backup: PathLike, home: PathLike | None = None, *, force: bool = False) -> Restored:
    """Verify a backup and restore it into the home. An existing mind needs `force`, and is backed up first."""
    settings = load_settings({"home": home})
    if settings.database_url:
        raise InvalidInput(ON_POSTGRES)
    return restoring.restore(accept_path(backup), settings.home, force=force)
