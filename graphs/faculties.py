"""All that a phase may use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wakeful.graphs.gateway import Audience, Gateway
from wakeful.graphs.mechanisms import Mechanisms
from wakeful.graphs.view import Specialist
from wakeful.memory.home import Stores
from wakeful.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from wakeful.graphs.responders import Responder


@dataclass(frozen=True)
class Faculties:
    """One user's."""

    stores: Stores
    gateway: Gateway
    responder: "Responder"
    toolbox: Toolbox
    specialists: Sequence[Specialist]
    settings: Mechanisms
    audience: Audience | None = None
