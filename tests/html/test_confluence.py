import pytest

from converter.html.text import main_text
from converter.model.documents import Document


@pytest.mark.parametrize(
    ("storage", "markdown"),
    [
        ('See <ac:link><ri:page ri:content-title="Set up" /></ac:link>.', "See [Set up](Set%20up)."),
        (
            '<ac:link ac:anchor="seals"><ri:page ri:content-title="Pump" />'
            "<ac:plain-text-link-body><![CDATA[the seals]]></ac:plain-text-link-body></ac:link>",
            "[the seals](Pump#seals)",
        ),
        (
            '<ac:image ac:alt="Pump"><ri:attachment ri:filename="a b.png" />'
            "<ac:caption><p>From above</p></ac:caption></ac:image>",
            "![Pump](a%20b.png)\n\nFrom above",
        ),
        ('<ac:image><ri:url ri:value="https://e.org/a.png" /></ac:image>', "![](https://e.org/a.png)"),
        (
            "<ac:task-list><ac:task><ac:task-id>4</ac:task-id><ac:task-status>complete</ac:task-status>"
            "<ac:task-body>Oil it</ac:task-body></ac:task></ac:task-list>",
            "- ☑ Oil it",
        ),
        (
            '<ac:adf-extension><ac:adf-node type="panel"><ac:adf-attribute key="panel-type">note'
            "</ac:adf-attribute><ac:adf-content><p>Once</p></ac:adf-content></ac:adf-node>"
            "<ac:adf-fallback><p>Once</p></ac:adf-fallback></ac:adf-extension>",
            "Once",
        ),
        ('<p>Due <time datetime="2024-05-01" /> at noon</p>', "Due 2024-05-01 at noon"),
    ],
)
def test_the_storage_format_reads_as_the_wiki_shows_it(storage, markdown):
    assert main_text(Document("a", storage)) == markdown
