"""A small repository with every kind of node, and one fault of each kind."""

FIRST_COMMIT = {
    "en/requirements/req0001.md": (
        "---\nowner: Sales\nstatus: draft\n---\n# The user signs in with a password\n\n"
        "## Actor\n\nThe customer, as in req0002 and the [guide](https://example.org/guide).\n"
    ),
    "de/requirements/req0001.md": "# Der Benutzer meldet sich an\n\n## Akteur\n\nDer Kunde\n",
    "en/requirements/req0001/ac001.md": "A wrong password is refused\n",
    "en/requirements/req0002.md": "The system locks an account after three failures\n",
    "de/requirements/req0002.md": "Das System sperrt ein Konto nach drei Fehlversuchen\n",
    "en/requirements/req0003.md": "The system sends a receipt\n\nIt follows [the tax rules](req0099.md).\n",
    "en/requirements/req0004.md": "Das System speichert jede Bestellung für zehn Jahre in einem Archiv\n",
    "de/requirements/req0004.md": "Das System speichert jede Bestellung für zehn Jahre in einem Archiv\n",
    "en/requirements/req0005.md": "The user can change the language of the pages\n",
    "de/requirements/req0005.md": "TODO\n",
    "en/manual.md": (
        "# Manual\n\n"
        '{% include "requirements/req0002.md" %}\n'
        '{% include "requirements/req0001.md" %}\n'
        '{% include "requirements/req0001/ac001.md" %}\n'
        '{% include "requirements/req0003.md" %}\n'
        '{% include "requirements/req0004.md" %}\n'
        '{% include "requirements/req0098.md" %}\n'
        '{% include "git+https://example.org/other.git/intro.md" %}\n'
    ),
}
SECOND_COMMIT = {"en/requirements/req0002.md": "The system locks an account after five failures\n"}

SOUND = {
    "en/req0001.md": "The system sends a receipt\n",
    "de/req0001.md": "Das System verschickt eine Quittung\n",
}

SHAPES_HEADER = """\
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <urn:team#> .
@prefix rq: <urn:reqs2ttl:vocab#> . @prefix fm: <urn:reqs2ttl:front-matter#> .
@prefix oslc_rm: <http://open-services.net/ns/rm#> . @prefix dcterms: <http://purl.org/dc/terms/> .
"""
