"""The HTTP API, with a module for each resource. A route is a line or two over `Mind`."""

from wakeful.app.service.routes import (
    approvals,
    episodes,
    events,
    facts,
    goals,
    heartbeat,
    imports,
    messages,
    notices,
    pairings,
    records,
    rules,
    tasks,
    timers,
    user,
)

# In the order of `/docs`.
_MODULES = (
    *(messages, events, records, facts, rules, timers, tasks, goals),
    *(notices, episodes, approvals, heartbeat, imports, user, pairings),
)
API_ROUTERS = [module.router for module in _MODULES]
