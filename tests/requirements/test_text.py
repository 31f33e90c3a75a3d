import pytest

from converter import InputError
from converter.requirements.shapes.whole_file import read_file

TITLE, BODY = "Größe prüfen", "Das System prüft die Größe für 5 €."


def read(markdown, encoding="utf-8"):
    return read_file(markdown.encode(encoding), "de/req1.md", "req1")


@pytest.mark.parametrize(
    "markdown",
    [
        f"* [req1](req1.md) {TITLE}\n  * {BODY}",
        f"   * [REQ1](https://host.example/x/req1.md): {TITLE}\n\t* {BODY}\n",
        f"\n\n### [req1](req1.md) {TITLE}\n{BODY}",
        f"# {TITLE}\n\n{BODY}\n",
        f"{TITLE}\n{BODY}",
        f"##{TITLE}\n{BODY}",
        f"{TITLE}\n=====\n{BODY}",
        f"        {TITLE}\n\n        {BODY}",
        f"\t# {TITLE}\n\t1. {BODY}",
        f"*\xa0{TITLE}\n\xa0\xa0* {BODY}",
        f"<!-- a\nnote -->\n\n* **{TITLE}** <!-- why -->\n\n> {BODY}",
        f"* [req1](req1.md)\n  * {TITLE}\n  * {BODY}",
        f"[req1](req1.md)\n{TITLE}\n\n{BODY}",
        f"---\ntitle: {TITLE}\n---\n{BODY}",
        f'+++\ntitle = "{TITLE}"\n+++\n# {TITLE}\n{BODY}',
        f"<h1>{TITLE}</h1>\n<p>{BODY.replace('ü', '&uuml;')}</p>",
        f"# {TITLE}\nDas System prüft\ndie Größe für 5 €.",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_way_to_type_and_save_a_requirement_reads_the_same(markdown, encoding, line_end):
    text = read(markdown.replace("\n", line_end), encoding)
    assert (text.title, text.content, text.markdown) == (TITLE, f"{TITLE}\n{BODY}", markdown)


@pytest.mark.parametrize("content", ["„x“ – 5 €", "ÄÖÜäöüß", "Maß: 3 m² ± 5 %", "§ 5 § 6 § 7"])
def test_short_windows_text_full_of_symbols_is_read(content):
    assert read(content, "cp1252").content == content


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ('Set `<meta charset="iso-8859-1">` für Größe', "utf-8"),
        ("0Ú\U00035972", "utf-8"),
        ("Система хранит журнал каждой выдачи", "cp1251"),
        ("システムはすべての貸出を記録します", "shift_jis"),
    ],
)
def test_text_that_misleads_a_detector_is_read(content, encoding):
    assert read(content, encoding).content == content.replace("`", "")


def test_a_wrapped_first_sentence_is_one_title():
    assert read("The system shall\nlock the door.").title == "The system shall lock the door."


def test_decomposed_accents_are_composed():
    assert read("Gro\u0308ße").content == "Größe"


def test_a_placeholder_in_angle_brackets_stays():
    assert read("The <user name> logs in<br>at <b>once</b>").content == "The <user name> logs in at once"


def test_a_link_that_is_part_of_the_sentence_stays():
    assert read_file(b"[Logs](logs.md) are streams", "en/logs.md", "logs").content == "Logs are streams"
    assert read("[req2](req2.md) comes first").content == "req2 comes first"


def test_code_and_table_rows_are_content():
    text = read("# T\n```\nx = *1*\n```\n| a | b |\n|---|---|\n| 1 | 2 |")
    assert text.content == "T\nx = *1*\na b\n1 2"


def test_a_section_reaches_to_the_next_heading_of_its_rank():
    text = read("# T\n## Flow\n1. a\n### Else\nb\n## Actor\nc")
    assert text.sections() == [("Flow", "a\nElse\nb"), ("Else", "b"), ("Actor", "c")]


def test_front_matter_keeps_values_as_typed():
    text = read("---\nID: 0114\nlevel: 1.10\nlang: no\nn: 3\nok: true\nowner:\n  team: [a, b]\n---\nT")
    assert text.attributes == {
        "id": ["0114"],
        "level": ["1.10"],
        "lang": ["no"],
        "n": [3],
        "ok": [True],
        "owner.team": ["a", "b"],
    }


def test_text_between_two_rules_is_no_front_matter():
    assert read("---\n# T\n\nSome text\n\n---\nMore").content == "T\nSome text\nMore"


@pytest.mark.parametrize(
    ("front", "line"),
    [
        ("---\na: 1\nb: c: d\n---", 3),
        ("+++\na = 1\nb = \n+++", 3),
        ("---\na: " + "[" * 100_000 + "\n---", 2),
        ("---\na: &x [*x]\n---", 2),
        (
            "---\n"
            + "".join(f"k{n}: &a{n} [{f'*a{n - 1}, ' * 9 if n else ''}1]\n" for n in range(12))
            + "---",
            2,
        ),
    ],
    ids=["yaml", "toml", "deep", "cycle", "runaway aliases"],
)
def test_unreadable_front_matter_is_a_finding_with_its_line(front, line):
    text = read(f"{front}\nTitle")
    assert (text.content, [(each.code, each.line) for each in text.findings]) == (
        "Title",
        [("front-matter", line)],
    )


def test_nesting_past_the_limit_is_refused_instead_of_cut_off():
    assert read("> " * 45 + "deep").content == "deep"
    with pytest.raises(InputError, match=r"de/req1\.md:1: .*limit"):
        read("> " * 150 + "deep")


def test_a_binary_file_is_refused_by_name():
    with pytest.raises(InputError, match=r"de/req1\.md"):
        read_file(b"\xd0\xcf\x11\xe0\x00\x00\x01\x02" * 9, "de/req1.md", "req1")


@pytest.mark.parametrize(
    "content",
    ["Drop <table name> from <a number>", "T\n[Priority]: High", "Logs[^1]\n[^1]: GDPR", "-5 °C {x}"],
)
def test_text_that_only_looks_like_markup_stays(content):
    assert read(content.replace("\n", "\n\n")).content == content


def test_the_syntax_of_site_generators_is_markup():
    text = read(
        'import Tabs from "@theme/Tabs";\n\n[![Build](b.svg)](ci)\n\n[TOC]\n\n# Title {#top}\n\n'
        ":::note\nMind\n:::\n\n"
        '<TabItem value="a">\n**Bold** [link][1]\n</TabItem>\n\n- [x] Done\n\n[1]: req2.md'
    )
    assert text.content == "Title\nMind\nBold link\nDone"


def test_front_matter_that_is_never_closed_is_a_finding():
    assert [finding.code for finding in read("---\nstatus: done\n# Title").findings] == ["front-matter"]
