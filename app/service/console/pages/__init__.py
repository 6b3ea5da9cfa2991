"""The pages. Each reads through `Mind`, and hands what it found to a template."""
