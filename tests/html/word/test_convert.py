"""pump.doc is a text of our own, saved by LibreOffice as Word 97."""

import json
import zipfile
from email.message import EmailMessage
from io import BytesIO
from pathlib import Path

import pytest

import converter
from tests.sites import running_site

DOC = Path(__file__).with_name("pump.doc").read_bytes()
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
PAGE = (
    "<html><head><title>Wiki</title></head><body><h1>Grüße</h1><p>See <a href='https://e.org/'>this</a>.</p>"
)
PAGE_TEXT = "# Grüße\n\nSee [this](https://e.org/)."


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(body):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "_rels/.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r" Type="{RELATION}" Target="word/document.xml"/></Relationships>',
        )
        archive.writestr("word/document.xml", f"<w:document {W}><w:body>{body}</w:body></w:document>")
    return file.getvalue()


def mhtml(page=PAGE, **options):
    message = EmailMessage()
    message["Subject"] = "Exported"
    message.set_content(page, subtype="html", **{"cte": "quoted-printable", **options})
    message.add_related(b"\x89PNG", "image", "png")
    return message.as_bytes()


DOCX = docx(
    f'<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr>{run("Größe")}</w:p>'
    f"<w:p>{run('Bold', '<w:b/>')}{run(' 10')}" + run("9", '<w:vertAlign w:val="superscript"/>') + "</w:p>"
    f"<w:tbl><w:tr><w:tc><w:p>{run('a')}</w:p><w:p>{run('b')}</w:p></w:tc><w:tc><w:p>{run('c')}</w:p></w:tc></w:tr>"
    f"<w:tr><w:tc><w:p>{run('1')}</w:p></w:tc><w:tc><w:p>{run('2')}</w:p></w:tc></w:tr></w:tbl>"
)


def text_of(folder, name, content):
    (folder / name).write_bytes(content)
    findings = []
    texts = [record.text for record in converter.extract_text(folder / name, on_finding=findings.append)]
    return "".join(texts) + "".join(finding.message for finding in findings)


@pytest.mark.parametrize("name", ["a.docx", "misnamed.doc"])
def test_a_docx_keeps_its_structure_without_raw_html(tmp_path, name):
    text = text_of(tmp_path, name, DOCX)
    assert text.startswith("# Größe\n\n**Bold** 10⁹\n\n")
    assert "| a b | c |" in text


def test_a_doc_keeps_its_structure(tmp_path):
    text = text_of(tmp_path, "a.doc", DOC)
    for part in [
        "# Größe\n",
        "**bold**",
        "[link](https://example.org/a)",
        "   - the valve",
        "| Seal | Size |",
    ]:
        assert part in text
    assert "```\nif a:\n\n    <br>b\n```" in text


@pytest.mark.parametrize(
    "content",
    [
        PAGE.encode(),
        PAGE.encode("utf-16"),
        mhtml(),
        mhtml(cte="base64"),
        mhtml(charset="windows-1252").replace(b"\n", b"\r\n"),
    ],
)
@pytest.mark.parametrize("name", ["a.doc", "a.mht"])
def test_what_wikis_export_is_read(tmp_path, name, content):
    assert text_of(tmp_path, name, content) == PAGE_TEXT


def test_a_long_export_is_converted_whole(tmp_path):
    links = "".join(f"<div class=c{n}><a href=/{n}>The page with the number {n}</a></div>" for n in range(40))
    assert text_of(tmp_path, "a.doc", mhtml(PAGE + links)).count("](") == 41


def test_the_paragraphs_that_word_writes_for_a_list_become_one(tmp_path):
    items = "\n".join(
        f"<p style='mso-list:l0 level{level} lfo1'><![if !supportLists]>"
        f"<span style='mso-list:Ignore'>{marker}<span>&nbsp; </span></span><![endif]>{text}<o:p></o:p></p>"
        for level, marker, text in [(1, "3.", "a"), (2, "o", "b"), (2, "o", "c"), (1, "4.", "d")]
    )
    page = f"<html><meta name=ProgId content=Word.Document>{items}<p>End"
    assert text_of(tmp_path, "a.htm", page.encode()) == "3. a\n   - b\n   - c\n4. d\n\nEnd"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (DOCX[:-40], "damaged"),
        (docx(f"<w:p>{run('Half')}</w:p><w:p><w:r"), "damaged"),
        (DOC[:5000], "damaged"),
        (b"", "damaged"),
        (b"Not found", "damaged"),
        (mhtml()[:330], "damaged"),
        (b"<?xml version='1.0'?><?mso-application progid='Word.Document'?><w:wordDocument/>", "save it as"),
    ],
    ids=range(7),
)
def test_a_faulty_file_is_named_with_its_cause(tmp_path, content, cause):
    assert cause in text_of(tmp_path, "a.doc", content)


def test_an_encrypted_file_is_named(tmp_path):
    content = bytearray(DOC)
    content[content.index(b"\xec\xa5") + 11] |= 1  # the flag in the file's information block
    assert "is encrypted" in text_of(tmp_path, "a.doc", content)


def test_an_encrypted_docx_is_not_called_damaged(tmp_path):
    """It is a container like a .doc, whose one stream has another name."""
    name, other = (
        "WordDocument".ljust(17, "\0").encode("utf-16-le"),
        "EncryptedPackage\0".encode("utf-16-le"),
    )
    assert "is encrypted" in text_of(tmp_path, "a.docx", DOC.replace(name, other))


def test_an_archive_past_the_limit_is_refused(tmp_path):
    assert "more than 100 MB" in text_of(tmp_path, "a.docx", docx(" " * 100_000_000))


def test_a_folder_goes_on_after_a_damaged_file_and_skips_lock_files(reqs2ttl, tmp_path):
    (tmp_path / "in").mkdir()
    for name, content in {"a.docx": DOCX[:99], "b.DOC": DOC, "c.docx": DOCX, "~$c.docx": bytes(162)}.items():
        (tmp_path / "in" / name).write_bytes(content)
    done = reqs2ttl("html", "text", "in", "--format", "json")
    assert done.returncode == 1
    assert done.stderr.startswith("a.docx: error unreadable: this is a damaged Word file")
    assert "~$" not in done.stderr
    assert [record["document"] for record in json.loads(done.stdout)] == ["b.DOC", "c.docx"]


def test_an_address_in_a_column_reads_as_it_does_alone(tmp_path):
    with running_site() as site:
        site.pages = {"/a.md?v=1": b"# Title", "/a.txt": b"# Title", "/get?id=1": DOCX, "/a.doc": mhtml()}
        urls = [site.url + path for path in site.pages]
        alone = [record.text for url in urls for record in converter.extract_text(url)]
        (tmp_path / "p.csv").write_text("\n".join(["link", *urls]))
        rows = converter.extract_text(tmp_path / "p.csv", column="link", fetch=True)
        assert [record.text for record in rows] == alone
    assert [text.partition("\n")[0] for text in alone] == ["# Title", "# Title", "# Größe", "# Grüße"]
