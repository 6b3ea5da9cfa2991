"""Restores a backup. It is no method of `Mind`, because the home must be closed and may be past opening."""

from wakeful.app.settings import load_settings
from wakeful.cognition.types.errors import InvalidInput
from wakeful.memory.maintenance import restore as restoring
from wakeful.memory.maintenance.backups import ON_POSTGRES
from wakeful.memory.maintenance.files import PathLike, accept_path
from wakeful.memory.maintenance.restore import Restored


def restore(backup: PathLike, home: PathLike | None = None, *, force: bool = False) -> Restored:
    """Verify a backup and make it the home's mind. A mind that is there is replaced only with `force`, and is kept."""
    settings = load_settings({"home": home})
    if settings.database_url:
        raise InvalidInput(ON_POSTGRES)
    return restoring.restore(accept_path(backup), settings.home, force=force)
