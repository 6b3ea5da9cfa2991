"""Calls to chat models: the gateway, providers, fitting a prompt and reading errors."""
