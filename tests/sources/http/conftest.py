import pytest

import converter
from converter.sources.http import client
from converter.sources.http.source import read_staged
from tests.sites import running_site


@pytest.fixture
def site():
    with running_site() as running:
        yield running


@pytest.fixture(autouse=True)
def quick_backoff(monkeypatch):
    monkeypatch.setattr(client, "FIRST_BACKOFF_SECONDS", 0.001)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "staged Seiten ä"


@pytest.fixture
def fetch(site, folder):
    """Fetches paths of the site, or whole URLs."""

    def run(*paths, **options):
        urls = [site.url + path if path.startswith("/") else path for path in paths]
        return converter.fetch(urls, output=folder, **options)

    return run


@pytest.fixture
def staged(site, folder):
    return lambda: {page.key.removeprefix(site.url): page.content for page in read_staged(folder)}
