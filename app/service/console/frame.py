"""`Frame`: the dependency that renders a page's template inside the shared menu and list of problems."""

from typing import Annotated

from fastapi import Depends, Request, Response

from wakeful.app.service.console.render import render
from wakeful.app.service.dependencies import Caller, CurrentService, Paging
from wakeful.memory.db.scope import TIMEZONE

NO_HEARTBEAT = "Reminders and background work have stopped after an error. See the service's log, and start it again."


class _Frame:
    def __init__(self, request: Request, mind: Caller, service: CurrentService, paging: Paging) -> None:
        self._request = request
        self.now = mind.runtime.now(mind.user)
        self.status = mind.status()
        self._values = {
            "user": mind.user,
            "status": self.status,
            "problems": [*self.status.problems, *([] if service.has_heartbeat else [NO_HEARTBEAT])],
            "model_is_failing": bool(mind.runtime.dependencies(mind.user).gateway.failing()),
            "has_model": mind.runtime.has_model,
            "has_own_zone": bool(mind.runtime.stores(mind.user).state.value(TIMEZONE)),
            "now": self.now,
            "parameters": dict(request.query_params),
            "paging": paging,
        }

    def show(self, template: str, **values: object) -> Response:
        return render(self._request, template, self._values | values)


Frame = Annotated[_Frame, Depends(_Frame)]
