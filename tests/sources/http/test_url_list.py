import pytest

from converter import InputError
from converter.sources.http.url_list import read_url_list

A, B = "https://forum.example.org/größe?tags=a,b", "https://forum.example.org/t;2"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"# Seiten\r\n\r\n  {A}  \r\n{B} # zwei\r\n\r\n",
        f"{A}\r{B}\r",
        f'Pages to move, March\n\nURL\n"{A}"\n"{B}"\n',
        f'url;;\n{A};;\n;;\n"{B}";;\n',
        f'id,url,title\n1,"{A}",One\n2,{B},"Two,\ntoo"\n',
        f'"{A}","One, first"\n{B},Two\n',
        f'1;One;{A}\n2;Two;"{B}"\n',
        f"One\t{A}\nTwo\t{B}\n",
    ],
)
def test_a_list_is_read_however_it_was_saved(text, encoding):
    assert [address.name for address in read_url_list(text.encode(encoding), "list")] == [A, B]


@pytest.mark.parametrize("line", ["forum.example.org/a", "ftp://h/a", "http://", "http://h:x/", f"{A} {B}"])
def test_a_bad_line_is_reported_with_its_number(line):
    finding, address = read_url_list(f"\n{line}\n{A}".encode(), "list")
    assert (finding.path, finding.line, address.name) == ("list", 2, A)


def test_an_open_quote_swallows_no_url_silently():
    (finding,) = read_url_list(f'url,title\n{B},"One\n{A},Two\n'.encode(), "list")
    assert (finding.line, "quote" in finding.message) == (2, True)


def test_a_file_of_something_else_is_refused():
    with pytest.raises(InputError, match="no URL"):
        read_url_list(b"id,title\n1,One\n", "list")
