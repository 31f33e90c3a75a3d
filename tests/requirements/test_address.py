import pytest

from converter.requirements.address import find_address


@pytest.mark.parametrize(
    ("remote", "pages"),
    [
        ("git@github.com-work:acme/r", "github.com/acme/r/blob"),
        ("github.com_work:acme/r.git", "github.com/acme/r/blob"),
        ("git@work.github.com:acme/r.git", "github.com/acme/r/blob"),
        ("ssh://git@ssh.github.com:443/acme/r.git", "github.com/acme/r/blob"),
        ("ssh://git@altssh.gitlab.com:443/acme/r.git", "gitlab.com/acme/r/-/blob"),
        ("git@gitlab.my-firm.example-work:acme/r", "gitlab.my-firm.example/acme/r/-/blob"),
        ("git@github.company.example:acme/r", "github.company.example/acme/r/blob"),
        ("https://gitea.example/acme/r.git", "gitea.example/acme/r/src/branch"),
        ("git@github-work:acme/r", None),
    ],
)
def test_an_ssh_name_is_no_web_host(remote, pages):
    assert find_address(remote, "main", "", []).url_of("a.md") == (pages and f"https://{pages}/main/a.md")


@pytest.mark.parametrize(
    ("link", "pages"),
    [
        ("git.example/acme/r/src/commit/1a2b3c4", "git.example/acme/r/src/branch"),
        ("git.example/acme/r/src/tag/v1", "git.example/acme/r/src/branch"),
        ("git.example/acme/r/raw/branch/main", "git.example/acme/r/src/branch"),
        ("git.example/acme/r/-/raw/main", "git.example/acme/r/-/blob"),
        ("github.com/acme/r/raw/refs/heads/main", "github.com/acme/r/blob"),
        ("github.com/acme/r/blob/refs/tags/v1", "github.com/acme/r/blob"),
        ("raw.githubusercontent.com/acme/r/refs/heads/main", "github.com/acme/r/blob"),
        ("raw.githubusercontent.com/acme/r/main", "github.com/acme/r/blob"),
    ],
)
def test_each_form_of_link_names_the_file(link, pages):
    url = f"https://{link}/en/a.md"
    address = find_address(None, "main", "", [("en/a.md", f"[a]({url})".encode())])
    assert address.path_of(url) == "en/a.md"
    assert address.url_of("en/b.md") == f"https://{pages}/main/en/b.md"
