"""Responders turn the prompt into a draft or tool calls: by asking a model, or with no model."""
