"""The operator's settings, from the environment or `.env`, and the files in the data folder."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import DirectoryPath, Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from boards.board import Board
from boards.errors import UserError

MANIFEST_URL = "https://snapshots.boardsesh.com/board-snapshots/v1-gzip/manifest.json"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="CRUXBOT_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    token: SecretStr | None = Field(None, validation_alias="DISCORD_TOKEN")
    data_dir: Path = Field(default_factory=lambda: user_data_path("cruxbot"))
    weights_dir: DirectoryPath | None = None
    manifest_url: HttpUrl = HttpUrl(MANIFEST_URL)
    finetune_days: int = Field(0, ge=0)
    member_requests_per_minute: int = Field(120, ge=1)
    contact: str = Field("", max_length=300)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("log_level", mode="before")
    @classmethod
    def _upper(cls, level: str) -> str:
        return level.upper()

    def require_token(self) -> str:
        if self.token is None:
            raise UserError(
                "DISCORD_TOKEN is not set; put the bot's token in .env or the environment."
            )
        return self.token.get_secret_value().strip().removeprefix("Bot ")

    @property
    def database(self) -> Path:
        return self.data_dir / "cruxbot.sqlite3"

    @property
    def tuned_dir(self) -> Path:
        return self.data_dir / "weights"

    @property
    def catalogue_dir(self) -> Path:
        return self.data_dir / "catalogue"

    @property
    def heartbeat(self) -> Path:
        return self.data_dir / "heartbeat"

    def catalogue_file(self, board: Board) -> Path:
        return self.catalogue_dir / f"{board.name}.sqlite3"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]  # never the value, which could be a secret
        raise UserError(
            f"CRUXBOT_{str(fault['loc'][0]).upper()} is wrong: {fault['msg']}."
        ) from None
