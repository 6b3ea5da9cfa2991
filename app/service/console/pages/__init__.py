"""The console's pages, with a module for each part of the menu. A page reads the mind, and renders a template."""

from wakeful.app.service.console.pages import chat, facts, records, steering, watching

PAGE_ROUTERS = [module.router for module in (chat, facts, records, steering, watching)]
