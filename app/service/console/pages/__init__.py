"""The console's pages. A page reads the mind, and renders a template."""

from wakeful.app.service.console.pages import chat, episodes, facts, records, rules, tasks, timers

PAGE_ROUTERS = [module.router for module in (chat, episodes, facts, records, rules, tasks, timers)]
