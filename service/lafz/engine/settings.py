"""The service's settings. Each is also a LAFZ_* environment variable."""

import os
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from lafz.engine.api_keys import DEFAULT_NAME, ApiKey, parse_api_keys
from lafz.errors import SettingError, describe_faults
from lafz.runtime.sessions.devices import GPU_MEGABYTES, Device


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    models: list[Path] = []
    exclude: list[str] = []
    device: Device = "auto"
    threads: PositiveInt = 1
    workers: PositiveInt = 1
    gpu_megabytes: PositiveInt = GPU_MEGABYTES
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("lafz"))
    redis_url: SecretStr | None = None
    max_characters: PositiveInt = 100_000
    max_body_bytes: PositiveInt = 2 * 1024 * 1024
    max_answer_bytes: PositiveInt = 32 * 1024 * 1024
    patience_seconds: PositiveInt = 30
    grace_seconds: PositiveInt = 45
    max_batch: PositiveInt = 256
    max_queue: PositiveInt = 1024
    api_key: SecretStr | None = None
    api_keys: list[ApiKey] = []
    require_key: bool = False
    cors_origins: list[str] = []
    access_log: bool = True

    @model_validator(mode="before")
    @classmethod
    def _with_variables(cls, given: dict[str, Any]) -> dict[str, Any]:
        """pydantic-settings would do this, but its import takes a twentieth of a command's time."""
        variables = {name.lower(): value for name, value in os.environ.items()}
        found = {name: variables.get(f"lafz_{name}") for name in cls.model_fields}
        return {name: value for name, value in found.items() if value} | given

    @field_validator("models", mode="before")
    @classmethod
    def _split_folders(cls, value: Any) -> Any:
        return _split(value.replace(os.pathsep, ",")) if isinstance(value, str) else value

    @field_validator("exclude", "cors_origins", mode="before")
    @classmethod
    def _split_names(cls, value: Any) -> Any:
        return _split(value) if isinstance(value, str) else value

    @field_validator("cors_origins")
    @classmethod
    def _as_browsers_send_them(cls, origins: list[str]) -> list[str]:
        return [origin.lower().rstrip("/") for origin in origins]

    @field_validator("api_key")
    @classmethod
    def _as_a_header_holds_it(cls, key: SecretStr | None) -> SecretStr | None:
        """Strip the key, since one that was read from a file often ends in a line break."""
        if key is None:
            return None
        if not (bare := key.get_secret_value().strip()):
            raise ValueError("is blank; give a key, or unset it")
        return SecretStr(bare)

    @field_validator("api_keys", mode="before")
    @classmethod
    def _parse_keys(cls, value: Any) -> Any:
        return parse_api_keys(value) if isinstance(value, str) else value

    @field_validator("api_keys")
    @classmethod
    def _one_name_for_each_key(cls, keys: list[ApiKey], info: ValidationInfo) -> list[ApiKey]:
        every = _with_default(info.data.get("api_key"), keys)
        # Two keys may share a name while one replaces the other.
        if len({key.secret for key in every}) < len(every):
            raise ValueError("has the same key twice")
        return keys

    @field_validator("require_key")
    @classmethod
    def _has_a_key(cls, is_required: bool, info: ValidationInfo) -> bool:
        if is_required and not (info.data.get("api_key") or info.data.get("api_keys")):
            raise ValueError("is set, but neither LAFZ_API_KEY nor LAFZ_API_KEYS gives a key")
        return is_required

    @property
    def all_api_keys(self) -> list[ApiKey]:
        return _with_default(self.api_key, self.api_keys)

    @field_validator("device", mode="before")
    @classmethod
    def _ignore_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value


def read_settings(**options: Any) -> Settings:
    """Read the settings. An option that is not None wins over its environment variable."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        faults = [{**fault, "loc": [f"LAFZ_{fault['loc'][0]}".upper()]} for fault in error.errors()]
        raise SettingError(describe_faults(faults)) from None


def _with_default(default: SecretStr | None, keys: list[ApiKey]) -> list[ApiKey]:
    return [ApiKey(DEFAULT_NAME, default), *keys] if default else keys


def _split(listing: str) -> list[str]:
    return [item.strip() for item in listing.split(",") if item.strip()]
