"""The Observatory: the web console at `/ui`. Its pages are rendered on the server, and change things by the API."""
