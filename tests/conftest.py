import os

import pytest
from click.testing import CliRunner
from hypothesis import settings as hypothesis_settings

from cli.main import main
from db.database import open_database
from inference.models import Models
from services.engine import Engine, use_one_thread
from services.importing import import_file
from services.settings import Settings
from tests.support import write_snapshot

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
use_one_thread()


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the developer's settings or data, or can reach the real manifest."""
    for name in [name for name in os.environ if name.startswith(("CRUXBOT_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CRUXBOT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("CRUXBOT_MANIFEST_URL", "http://127.0.0.1/unused")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def models():
    return Models()


@pytest.fixture
def settings(isolated):
    return Settings()


@pytest.fixture
def engine(settings, models):
    engine = Engine(settings)
    engine.models = models
    return engine


@pytest.fixture
def catalogued(engine, tmp_path):
    import_file(engine, write_snapshot(tmp_path / "snapshot.db"), None)
    engine.refresh()
    return engine


@pytest.fixture
async def db(settings):
    async with open_database(settings.database) as db:
        yield db


@pytest.fixture
def cruxbot():
    return lambda *arguments: CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False
    )
