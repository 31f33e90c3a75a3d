import os

import pytest

import converter
from converter.model.credentials import redact, redact_content
from tests.sites import redirect, running_site

SECRET_NAMES = """accessToken
ACCESSTOKEN access.token clientSecret sig sslpassword X-Amz-Signature apiKey API-KEY
X-Amz-Credential auth[token] auth%5Btoken%5D password2 PassWord pAsSwOrD pass jwt PHPSESSID secretAccessKey"""


@pytest.mark.parametrize("name", SECRET_NAMES.split())
@pytest.mark.parametrize("hide", [redact, redact_content])
def test_a_secret_name_counts_in_any_spelling(hide, name):
    assert hide(f"https://e.org/?a=1&{name}=x'y;z&b=2") == f"https://e.org/?a=1&{name}=***&b=2"


@pytest.mark.parametrize("name", ["design", "author", "secretary", "tokenizer", "bypass", "sortKey", "key"])
def test_an_ordinary_name_keeps_its_value(name):
    assert redact(f"https://e.org/?{name}=it") == f"https://e.org/?{name}=it"


@pytest.mark.parametrize("password", ["a b/c", "a@b c", "a b@c d", "123 456", "a b#c?d", " a"])
def test_a_password_with_spaces_leaves_a_message_and_the_rest_stays(password):
    assert redact(f"mysql://app:{password}@db/app refuses me@here") == "mysql://db/app refuses me@here"


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("/p?k=${V}", "hush"),
        ("/p?k=a${V}z&n=1", "hush"),
        ("/p?k=${V}", "a b&hush=hush#hush"),
        ("/p?${V}", "a=hush&b=hush"),
        ("/p?${V}", "hush"),
        ("${V}", "/p?k=hush"),
        ("/p?key=hush", ""),
        ("/p?sslpassword=a hush", ""),
        ("/echo?k=${V}", "hush4hush4hush"),
        ("/moved?k=${V}", "hush4hush4hush"),
    ],
)
def test_a_sources_secret_reaches_the_server_and_nothing_else(reqs2ttl, tmp_path, source, value):
    def answer(request):
        if request.path.startswith("/moved"):
            return redirect(f"/p?other={value}")
        echo = value if request.path.startswith("/echo") else ""
        return f'<title>Page {echo}</title><a href="#top">Top</a><a href="/{echo}">Next</a>'.encode()

    with running_site() as site:
        site.otherwise = answer
        (tmp_path / "reqs2ttl.toml").write_text(f'html = {{ name = "p", source = "{site.url}{source}" }}')
        built = reqs2ttl("build", env=os.environ | {"V": value})
    assert built.returncode == 0, built.stderr
    assert "hush" in site.asked()[0]
    assert "hush" not in built.stdout + built.stderr
    assert_no_secret_in(tmp_path / "reqs2ttl-data")


def test_a_short_value_stays_in_links_to_other_sites(reqs2ttl, tmp_path):
    with running_site() as site:
        site.otherwise = b'<a href="https://e.org/?page=1">1</a>'
        (tmp_path / "reqs2ttl.toml").write_text(
            f'html = {{ name = "p", source = "{site.url}/?page=${{V}}" }}'
        )
        reqs2ttl("build", env=os.environ | {"V": "1"})
    assert reqs2ttl("query", "ASK { ?page rq:linksTo <https://e.org/?page=1> }").stdout == "true\n"


def assert_no_secret_in(folder):
    for path in folder.rglob("*"):
        assert "hush" not in path.name
        assert path.is_dir() or b"hush" not in path.read_bytes(), path


def test_a_secret_in_an_old_fetch_log_is_hidden_and_its_page_kept(tmp_path, monkeypatch):
    with running_site() as site:
        site.otherwise = b'<a href="#top">Top</a>'
        urls = [f"{site.url}/p?pageToken=hush{n}" for n in (1, 2)]
        with monkeypatch.context() as as_in_0_1_0:
            as_in_0_1_0.setattr("converter.sources.http.addresses.redact", str)
            converter.fetch(urls, output=tmp_path)
        assert b"hush" in (tmp_path / "fetch-log.sqlite").read_bytes()
        links = set(converter.extract_links(tmp_path))
        assert len(links) == 2
        assert "hush" not in str(links)
        assert converter.fetch(urls, output=tmp_path).skipped == 2
    assert set(converter.extract_links(tmp_path)) == links
    assert_no_secret_in(tmp_path)
