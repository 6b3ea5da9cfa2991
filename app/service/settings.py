"""The service's settings."""

from pydantic import Field, SecretStr

from wakeful.cognition.types.frozen import Frozen


class ServiceSettings(Frozen):
    password: SecretStr | None = Field(None, description="The console's password, in place of the stored one.")
    key: SecretStr | None = Field(None, description="The API key that `chat --url` sends.")
    hosts: tuple[str, ...] = Field((), description="The names it is reached by, beside `localhost` and IP addresses.")
    proxies: tuple[str, ...] = Field(("127.0.0.1",), description="The proxies whose `X-Forwarded-*` is believed.")
    requests_per_minute: int = Field(600, ge=1, description="How many requests one user may make.")
    body_megabytes: int = Field(8, ge=1, description="The largest request.")
    import_megabytes: int = Field(1024, ge=1, description="The largest file that may be uploaded for import.")
