import pytest

from tests.servers import Project, serving

HOSTILE = """# A <script>document.title = "owned"</script> title

<img src=x onerror="document.title = 'owned'">

[click](javascript:alert(1)) [odd](JaVa&#115;cript:alert(1)) [data](data:text/html,x) [app](ms-word:x)

![tracker](https://pictures.example/t.png) <!-- a private remark -->

| Left | Right |
|:--|--:|
| <b onmouseover="x()">cell</b> | `<i>` |
"""

FILES = {
    "en/requirements/req0001.md": "The user can change the size of each picture.\n",
    "de/requirements/req0001.md": "Der Benutzer kann die Größe jedes Bildes ändern.\n",
    "en/requirements/req0002.md": "Backups are kept for seven days, as [req0001](req0001.md) needs.\n",
    "de/requirements/req0002.md": "Das System bewahrt eine Sicherung für sieben Tage auf.\n",
    "en/requirements/req0002/ac001.md": "Restoring yesterday's tape brings back all files.\n",
    "en/requirements/req0003.md": "Die Anmeldung wird nach drei Fehlversuchen für eine Stunde gesperrt.\n",
    "en/requirements/req0004.md": HOSTILE,
    "en/requirements/req0005.md": "---\npriority: high\n---\n=1+1 is what the café calculator must add up.\n",
    **{f"en/requirements/req{n:04}.md": f"The report lists invoice number {n}.\n" for n in range(100, 160)},
    "en/guide.md": '# Guide\n\n{% include "requirements/req0001.md" %}\n\n'
    '| What | Priority |\n|---|---|\n| {% include "requirements/req0002.md" %} | A |\n\n'
    '{% include "requirements/req0999.md" %}\n\n{% include "appendix.md" %}\n',
    "en/appendix.md": '# Appendix\n\n{% include "guide.md" %}\n',
    "de/guide.md": '# Leitfaden\n\n{% include "requirements/req0001.md" %}\n',
}
LATER_EDIT = {"en/requirements/req0002.md": FILES["en/requirements/req0002.md"].replace("seven", "thirty")}


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("served")).commit(FILES).commit(LATER_EDIT).build()


@pytest.fixture(scope="session")
def server(data):
    with serving(data) as running:
        yield running
