import os
import signal
import subprocess
import threading
import time

import pytest

import converter
from converter.model.literals import typed_literal
from converter.model.vocabulary import PREFIXES
from tests.conftest import PROGRAM
from tests.sites import running_site

ENDLESS = (
    "{ "
    + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(12))
    + " FILTER("
    + " + ".join(f"STRLEN(STR(?o{n}))" for n in range(12))
    + " < 0) }"
)


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "pages").mkdir()
    text = "<p>A sentence that is long enough to be the text of a page.</p>" * 200
    (tmp_path / "pages/a.html").write_text(
        f"<html><title>A</title><body><nav>Menu</nav><div>{text}</div></body></html>"
    )
    (tmp_path / "reqs2ttl.toml").write_text('html = { name = "p", source = "pages" }')
    return tmp_path / "reqs2ttl.toml"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("form", ["SELECT (COUNT(*) AS ?n)", "SELECT *", "ASK", "CONSTRUCT { ?s1 ?p1 ?o2 }"])
def test_a_long_query_ends_on_a_signal(settings, tmp_path, form, number):
    converter.build(config=settings, data=tmp_path / "data")
    command = [PROGRAM, "query", "-", "--data", tmp_path / "data"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed) as running:
        try:
            # More than a pipe holds, so the write returns only once the command is reading.
            running.stdin.write(f"{form} {ENDLESS}{' ' * 200_000}".encode())
            running.stdin.close()
            time.sleep(0.3)
            running.send_signal(number)
            assert (running.wait(10), running.stderr.read()) == (128 + number, b"")
        finally:
            running.kill()


def heed():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_repeated_ctrl_c_prints_nothing(tmp_path):
    asked, over = threading.Event(), threading.Event()
    with running_site() as site:
        site.otherwise = lambda request: asked.set() or (over.wait(30) and None)
        command = [PROGRAM, "html", "fetch", site.url, "--output", tmp_path]
        with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed) as running:
            assert asked.wait(30)
            while running.poll() is None:
                running.send_signal(signal.SIGINT)
                time.sleep(0.0002)
            over.set()
            assert running.stderr.read() == b""


WARNS_ON_IMPORT = """
import sys, warnings

def warn(event, arguments):
    if event == "import" and arguments[0] == "turbohtml":
        open("asked", "w").close()
        warnings.warn("a library has something to say")

sys.addaudithook(warn)
"""


@pytest.mark.parametrize("command", ["build -q", "html text -q pages"])
def test_a_librarys_warning_is_not_printed(reqs2ttl, settings, tmp_path, command):
    (tmp_path / "sitecustomize.py").write_text(WARNS_ON_IMPORT)
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    done = reqs2ttl(*command.split(), env=os.environ | {"PYTHONPATH": path})
    assert (done.returncode, done.stderr, (tmp_path / "asked").exists()) == (0, "", True)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('source\u00a0= "r"', "line 2.*no-break space"),
        ('source =\u00a0"r"', "line 2.*no-break space"),
        ('\u00a0\u00a0source = "r"', "line 2.*no-break space"),
        ('source = "r"\u200b', "line 2.*zero width space"),
        ("source = \u201cr\u201d", "line 2.*quotation mark"),
        ("```", "line 2.*Markdown"),
        ('source = "r"\nexclude = "secret.md\u00a0"', "exclude.*no-break space"),
    ],
)
def test_a_pasted_character_in_the_settings_is_named(settings, tmp_path, line, named):
    settings.write_text(f"[[requirements]]\n{line}\n")
    with pytest.raises(converter.UsageError, match=named):
        converter.build(config=settings, data=tmp_path / "data")


@pytest.mark.parametrize("token", ["", " \n"])
def test_an_empty_token_does_not_serve_openly(reqs2ttl, token):
    done = reqs2ttl("serve", "--port", "0", env=os.environ | {"REQS2TTL_TOKEN": token}, timeout=20)
    assert done.returncode == 2
    assert "REQS2TTL_TOKEN is empty" in done.stderr


@pytest.mark.parametrize(
    ("datatype", "fits", "does_not"),
    [
        ("byte", "-128", "300"),
        ("unsignedByte", "255", "256"),
        ("int", "2147483647", "2147483648"),
        ("long", "9223372036854775807", "9" * 5000),
        ("unsignedLong", "18446744073709551615", "-1"),
        ("negativeInteger", "-1", "5"),
        ("float", "INF", "1e39"),
        ("duration", "P1Y2DT3.5S", "3 days"),
        ("gYearMonth", "2024-12", "2024-13"),
        ("dateTimeStamp", "2024-01-01 10:00:00Z", "2024-01-01T10:00:00"),
        ("hexBinary", "0aFF", "0aF"),
        ("base64Binary", "aGVs\nbG8=", "a?"),
    ],
    ids=lambda text: text[:20],
)
def test_a_value_must_fit_its_datatype(datatype, fits, does_not):
    assert typed_literal(fits, PREFIXES["xsd"] + datatype) is not None
    assert typed_literal(does_not, PREFIXES["xsd"] + datatype) is None


def test_a_build_says_that_the_store_widens_a_type(reqs2ttl, settings, tmp_path):
    (tmp_path / "a.xml").write_text("<n>7</n>")
    settings.write_text('xml = {name="x", source="a.xml", fields.n = {xpath="/n", datatype="xsd:int"}}')
    done = reqs2ttl("build")
    assert "n is checked as xsd:int and stored as xsd:integer" in done.stdout + done.stderr
