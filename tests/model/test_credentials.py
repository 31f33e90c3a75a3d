import pytest

import converter
from converter.model.credentials import redact, redact_content


@pytest.mark.parametrize("login", ["app:top secret", "app:a@b/c#d", "token"])
def test_a_password_leaves_a_message_however_it_was_typed(login):
    assert redact(f"cannot reach mysql://{login}@db/app today") == "cannot reach mysql://db/app today"


@pytest.mark.parametrize(
    "text",
    ["http://[::1]/@me", "https://e.org?to=me@e.org", "http://e.org:80: ask me@e.org", "ssh://git@e.org/r"],
)
def test_a_message_without_credentials_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "[https://e.org](https://e.org/@me)",
        "[site](https://e.org),[mail](mailto:me@e.org)",
        "<https://e.org:8080>,me@e.org",
        "|https://e.org:80|me@e.org|",
        "See https://e.org: mail me@e.org, or run `a=1;token=next()`",
    ],
)
def test_a_pages_ordinary_text_stays(text):
    assert redact_content(text) == text


def test_a_pages_text_loses_only_its_credentials():
    text = "[a](https://app:s(3)!@e.org/?token=abc), then"
    assert redact_content(text) == "[a](https://e.org/?token=***), then"


def test_a_faulty_database_url_is_told_the_whole_form():
    with pytest.raises(converter.UsageError, match="user:password@host"):
        converter.extract_paths("mysql://app:a@b@127.0.0.1/app", table="t", column="c")


@pytest.mark.parametrize(
    "address", [{"base_url": "https://u:secret@e.org/"}, {"url_template": "https://u:secret@e.org/{key}"}]
)
def test_the_password_in_a_pages_address_reaches_no_link_and_no_journal(tmp_path, address):
    posts, links, journal = tmp_path / "posts.csv", tmp_path / "map.csv", tmp_path / "journal"
    posts.write_text("body\n<a href=/a>a</a>\n")
    links.write_text("old_url,new_url\nhttps://e.org/a,https://new.org/a\n")
    assert [link.url for link in converter.extract_links(posts, column="body", **address)] == [
        "https://e.org/a"
    ]
    assert converter.relink(posts, links, column="body", apply=True, journal=journal, **address).changed == 1
    assert b"secret" not in journal.read_bytes()
