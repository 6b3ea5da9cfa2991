"""The console's pages. Each reads through `Mind` and renders a template."""

from wakeful.app.service.console.pages import (
    chat,
    entities,
    episodes,
    facts,
    goals,
    inbox,
    records,
    rules,
    state,
    timers,
)

PAGE_ROUTERS = [page.router for page in (chat, inbox, records, facts, entities, goals, timers, rules, episodes, state)]
