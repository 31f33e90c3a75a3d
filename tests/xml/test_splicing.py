import xml.etree.ElementTree as independent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from converter.model.documents import Document
from converter.model.errors import InputError, UsageError
from converter.xml.migration import Migration, map_values
from converter.xml.xpath import selector


def mapped(content, xpath="//t", new="NEW", old="old"):
    return map_values(Migration(selector(xpath, {}), {old: new}), Document("key", content)).content


# In each case, § marks where the value stands.
@pytest.mark.parametrize(
    ("template", "xpath"),
    [
        (
            "<?xml version='1.0'  encoding='ISO-8859-1' ?>\r\n<p a ='é'><e/><t>§</t><e></e>&#233;</p>\r\n",
            "/p/t",
        ),
        ("\ufeff<?xml version='1.0' encoding='utf-16'?><p><t>§</t></p>", "/p/t"),
        ("<p><!-- <t>old</t> --><x><![CDATA[<t>old</t>]]></x><?pi <t>old</t>?><t>§</t></p>", "//t"),
        ("<p><t>\r\n  § &#10;</t><t>\n<![CDATA[ § ]]>\n</t><t>Old</t><t>older</t></p>", "//t"),
        ("<p><t><!-- old -->§<!-- old --></t></p>", "//t"),
        ("<p><t>§<t>other</t></t><x>old</x></p>", "/p/t"),
        ("<p><t>old<b/>§</t></p>", "/p/t/text()[2]"),
        ("<p><t>§</t></p>", "//t | //t/text()"),
        ("<p b='>' xmlns:a='urn:a' c=\"a='old'\" a = ' § ' a:a='old'/>", "/p/@a"),
        ("<p xmlns:a='urn:a' a='old' a:a=\"§\"/>", "/p/@a:a"),
        ("<p xmlns='urn:p' xmlns:x='urn:x'><x:t>old</x:t><t>§</t></p>", "/p/t"),
        ("<p><e k='x'>old</e><e k='theme'>§</e></p>", "/p/e[@k='theme']"),
        ("<p><key>a</key><s>old</s><key>b</key><s>§</s></p>", "//key[.='b']/following-sibling::*[1]"),
        ("<!DOCTYPE p [<!-- it's ]> --><!ENTITY e '<t>x]></t>'><?p ]>?>]><p>&e;<t>§</t></p>", "/p/t"),
        ("<!DOCTYPE p SYSTEM 'p.dtd'><p><x>&nbsp;</x><t>§</t></p>", "/p/t"),
    ],
)
def test_only_the_value_changes(template, xpath):
    assert mapped(template.replace("§", "old"), xpath) == template.replace("§", "NEW")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<t> &#111;ld </t>", "<t> NEW </t>"),
        ("<t> o<!-- c -->l<![CDATA[d ]]></t>", "<t> NEW<!-- c --><![CDATA[ ]]></t>"),
        ("<!DOCTYPE t [<!ENTITY e 'old'>]><t>&e;</t>", "<!DOCTYPE t [<!ENTITY e 'old'>]><t>NEW</t>"),
    ],
)
def test_a_value_matches_however_it_is_written(before, after):
    assert mapped(before) == after


@pytest.mark.parametrize(
    ("encoding", "start", "written"),
    [
        ("utf-8", "", "é€😀"),
        ("utf-8", "\ufeff", "é€😀"),
        ("utf-16-le", "\ufeff<?xml version='1.0' encoding='UTF-16'?>", "é€😀"),
        ("utf-16-be", "\ufeff", "é€😀"),
        ("latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?>", "é&#8364;&#128512;"),
        ("cp1252", "<?xml version='1.0' encoding='windows-1252'?>", "é€&#128512;"),
    ],
)
def test_a_file_keeps_its_encoding(encoding, start, written):
    before = f"{start}<p>ü<t>grün</t></p>".encode(encoding)
    assert mapped(before, old="grün", new="é€😀") == f"{start}<p>ü<t>{written}</t></p>".encode(encoding)


def test_a_document_without_a_mapped_value_is_not_rewritten():
    assert mapped("<p><t>other</t><t/></p>") is None
    assert mapped("<t>old</t>", new="old") is None


def test_a_malformed_document_is_refused_with_its_position():
    with pytest.raises(InputError, match=r"column \d+: Opening and ending tag mismatch") as caught:
        mapped("<p>\n<t>old</x></p>")
    assert caught.value.line == 2


@pytest.mark.parametrize("xpath", ["count(//t)", "//comment()", "/p/[", "nonesuch(.)"])
def test_an_xpath_that_selects_no_value_is_wrong_usage(xpath):
    with pytest.raises(UsageError):
        mapped("<p><!-- old --><t>old</t></p>", xpath)


_values = st.text("ab <>&]\"'\r\n\té€😀", min_size=1).filter(lambda text: text == text.strip())
_noise = st.sampled_from(["", "\r\n", "<e/>", "<!-- <t>old</t> -->", "<e a='>'>&amp;</e>", "<?p old?>"])
_holders = st.sampled_from(["<t>§</t>", "<t> <![CDATA[§]]>\n</t>", "<t v='§'/>", '<t  v = "§" ></t>'])


@given(
    st.lists(st.tuples(_noise, _holders), min_size=1, max_size=4),
    _values,
    st.sampled_from(["utf-8", "latin1"]),
)
def test_an_independent_parser_reads_the_new_value_and_all_else_is_kept(parts, new, encoding):
    template = f"<?xml version='1.0' encoding='{encoding}'?><p>{''.join(map(''.join, parts))}</p>".encode()
    pieces = template.split("§".encode())
    result = mapped(b"old".join(pieces), "//t | //t/@v", new)
    values = [t.get("v") or t.text.strip() for t in independent.fromstring(result).iter("t")]
    assert values == [new] * len(parts)
    assert result.startswith(pieces[0]) and result.endswith(pieces[-1])
    position = 0
    for piece in pieces:
        position = result.index(piece, position) + len(piece)
