"""Settings, from the environment or a .env file."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from data.errors import Problem

SHIPS_TO = "US CA GB IE AU NZ FR BE LU CH DE AT NL ES PT IT SE NO DK FI PL CZ JP SG"


def check_address(address: str) -> str:
    try:
        url = HttpUrl(address.strip())
    except ValidationError:
        raise ValueError("an address looks like http://localhost:11434/v1") from None
    if url.username or url.password or url.query:  # addresses are logged, and keys must not be
        raise ValueError("an address cannot hold a password or a query; give the key separately")
    return str(url).rstrip("/")


def check_key(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError("a key is one line of plain letters, digits and punctuation")
    return SecretStr(text)


def check_folder(path: Path) -> Path:
    if "\0" in str(path):
        raise ValueError("a folder's name cannot hold a NUL character")
    try:
        return path.expanduser()
    except RuntimeError:
        raise ValueError(f"{path.parts[0]} is nobody's home folder") from None


def check_switch(text: str) -> str:
    word = text.strip().lower()
    if word in ("on", "true", "1", "yes", "off", "false", "0", "no"):
        return "on" if word in ("on", "true", "1", "yes") else "off"
    if "://" not in word:
        raise ValueError("it is on, off, or an address such as https://mcp.shop.com/")
    return check_address(text)


Folder = Annotated[Path, AfterValidator(check_folder)]
Address = Annotated[str, AfterValidator(check_address)]
Key = Annotated[SecretStr, AfterValidator(check_key)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="GIFTGENIUS_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        validate_by_name=True,
    )

    model: str | None = Field(None, max_length=200)
    openai_api_key: Key | None = Field(None, validation_alias="OPENAI_API_KEY")
    openai_base_url: Address | None = Field(None, validation_alias="OPENAI_BASE_URL")
    api: Literal["chat", "responses"] | None = None
    guided: bool = False
    omit_parameters: str = ""
    max_reply_tokens: int = Field(4096, gt=0)

    home: Folder = user_data_path("giftgenius")
    cache: Folder = user_cache_path("giftgenius")
    database_url: SecretStr | None = None
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    url: Address = "http://localhost:8501"

    live_search: Annotated[str, AfterValidator(check_switch)] | None = None
    live_profile: Address = "https://shopify.dev/ucp/agent-profiles/2026-08-25/valid-with-capabilities.json"

    checkout: Literal["local", "stripe", "acp"] = "local"
    stripe_key: Key | None = None
    stripe_live: bool = False
    stripe_url: Address = "https://api.stripe.com"
    stripe_ships_to: str = SHIPS_TO
    acp_url: Address | None = None
    acp_key: Key | None = None

    public: bool = False
    visitor_steps_per_minute: int = Field(20, gt=0)
    daily_cost_usd: Decimal = Field(Decimal(5), gt=0)
    daily_tokens: int = Field(5_000_000, gt=0)

    max_steps: int = Field(12, gt=0)
    max_seconds: float | None = Field(None, gt=0, allow_inf_nan=False)
    max_tokens: int = Field(100_000, gt=0)
    max_cost_usd: Decimal = Field(Decimal("0.50"), gt=0)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]  # only its name and message: the value may be a key
        name = str(first["loc"][0]).upper()
        name = name if name.startswith("OPENAI_") else f"GIFTGENIUS_{name}"
        reason = first["msg"].removeprefix("Value error, ")
        raise Problem(f"The setting {name} is not valid: {reason}.") from None
    except UnicodeDecodeError:
        raise Problem("The .env file is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise Problem(f"The .env file cannot be read: {error.strerror}.") from None
