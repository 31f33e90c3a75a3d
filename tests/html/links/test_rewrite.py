from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from converter.html.links.rewrite import rewrite
from converter.model.documents import Document


def changed(content, href="/new", label=None):
    def choose(link):
        return (href, label or link.label) if link.href in ("/old", "") else None

    return rewrite(Document("page.html", content), choose)[0]


FILLERS = st.sampled_from(
    [
        "\r\n", "\r", "\n", "\r\r\n", "\0", "Größe € ", "😀", "&nbsp;&auml;&#x41;&bogus; & ",
        "<P CLASS=x>", "</p>",
        "<BR/>", "<!-- <a href='/old'>no</a> -->", "<script>'<a href=\"/old\">'</script>", "/old", "<b>",
        "<textarea><a href=/old></textarea>", "<a href='/old/2'>longer</a>", "<img src='/old'>", "a < b",
    ]
)  # fmt: skip
ANCHORS = st.tuples(
    st.sampled_from(["<a href=", "<A\r\nHREF = ", "<a title='href=\"/old\" >' data-href=/old href="]),
    st.sampled_from(['"', "'", ""]),
    st.sampled_from(["/old", "&#47;ol&#x64;"]),
    st.sampled_from([">x</a>", " href=/old><i>x</i></A >", "\r\n>open"]),
)
PIECES = st.lists(FILLERS | ANCHORS, max_size=12)


def document(pieces, href=None):
    return "".join(
        piece if isinstance(piece, str) else f"{piece[0]}{piece[1]}{href or piece[2]}{piece[1]}{piece[3]}"
        for piece in pieces
    )


@given(PIECES, st.sampled_from([None, "utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_only_the_addresses_of_the_matched_links_change(pieces, encoding):
    def saved(text):
        text = f"{'.' * 1024}{text}"  # NULs at the very start would make it a binary file
        return text.encode(encoding, "xmlcharrefreplace") if encoding else text

    assert changed(saved(document(pieces))) == saved(document(pieces, "/new"))


@given(PIECES, st.text("ab/ä€😀&;<>\"'` =#", min_size=1))
def test_another_parser_reads_the_new_address_and_nothing_else_new(pieces, href):
    before = LexborHTMLParser(document(pieces))
    for anchor in before.css("a[href='/old']"):
        anchor.attrs["href"] = href
    assert LexborHTMLParser(changed(document(pieces), href)).html == before.html


@given(st.text("abä😀&;<>\"'", min_size=1))
def test_a_new_label_stays_text(label):
    after = LexborHTMLParser(changed("<p><a href=/old>x</a> end", label=label))
    assert after.css_first("p").html == f'<p><a href="/new">{escape(label, quote=False)}</a> end</p>'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<a href=/old>\r\n Old \r\n</a>", "<a href=/new>\r\n New \r\n</a>"),
        (
            "<a href=/old><img alt='>'><b>O&#108;d</b><!--c--></a>",
            "<a href=/new><img alt='>'><b>New</b><!--c--></a>",
        ),
        ("<a href=/old><b>Old</b> name</a>, Old", "<a href=/new><b>New</b></a>, Old"),
        ("<li><a href=/old>Old</li>", "<li><a href=/new>New</li>"),
        ("<a href=/old><img src=x alt='Old'></a>", "<a href=/new><img src=x alt='New'></a>"),
        ("<a href>Old</a>", '<a href="/new">New</a>'),
    ],
)
def test_a_new_label_keeps_the_markup_around_it(before, after):
    assert changed(before, label="New") == after


@pytest.mark.parametrize(
    "start",
    [
        b"<meta charset=utf-8>\xff\xe2\x82 broken",
        b"\x81\x8d undefined in Windows-1252",
        b"<meta charset=shift_jis>\x87\x90\x81\xe0\x83\x5c",  # two codes for one character
    ],
)
def test_bytes_that_do_not_survive_decoding_are_kept(start):
    assert changed(start + b"<a href=/old>x</a>" + start) == start + b"<a href=/new>x</a>" + start


@pytest.mark.parametrize(
    ("start", "label"),
    [
        (b"", b"&#228;&#8594;"),
        (b"\xe4", b"\xe4&#8594;"),
        (b"<meta charset=utf-8>", "ä→".encode()),
    ],
)
def test_a_new_label_is_written_so_that_the_file_reads_right(start, label):
    assert changed(start + b"<a href=/old>x</a>", label="ä→") == start + b"<a href=/new>%s</a>" % label
