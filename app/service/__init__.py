"""The HTTP service: the API, the OpenAI routes and the console, over one `Mind`."""
