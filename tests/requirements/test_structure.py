HOME = "https://github.com/acme/reqs"
REFERENCES = "SELECT ?from ?to { ?r dcterms:identifier ?from; dcterms:references ?to }"


def test_links_and_mentions_become_references_whether_or_not_the_target_exists(built):
    ask = built(
        {
            "en/req001.md": "[req001](req001.md) Needs [this](../de/REQ002.md#x), Req003\nand req999",
            "en/req002.md": "Not <https://other.example/req001.md>, xreq001 or\n```\nreq003\n```",
            "de/REQ002.md": "x",
            "en/req003.md": "y",
        }
    )
    assert ask(REFERENCES) == [("req001", f"requirement/req{n}") for n in ("002", "003", "999")]
    assert ask("SELECT ?line { ?x rq:target <requirement/req999>; rq:line ?line }") == ["2"]
    assert ask("SELECT ?t { ?r rq:linksTo ?t }") == ["https://other.example/req001.md"]


def test_links_of_a_site_generator_resolve(built):
    files = {
        "c/en/a.md": '[1](./b) [2](/de/c/) [3](/guide/) [4](/logo.png) [5]({{< ref "h.md" >}}) [6](../i/)'
    }
    ask = built(
        files | dict.fromkeys(["c/en/b.md", "c/de/c.md", "c/en/guide/_index.md"], "x"),
        pattern="c/{lang}/{id}.md",
    )
    assert ask(REFERENCES) == [("a", f"requirement/{name}") for name in ("b", "c", "guide/_index", "h", "i")]


def test_doorstop_items_read_with_their_links(built):
    item = "---\nactive: true\nlevel: 1.10\nlinks:\n- SYS001: aGFzaA==\n- SYS002\nreviewed: null\n---\n# Lock"
    ask = built({"r/sw/SW001.md": item, "r/sys/SYS001.md": "x", "r/sys/SYS002.md": "y"}, pattern="r/{id}.md")
    assert ask(REFERENCES) == [("sw/SW001", "requirement/sys/SYS001"), ("sw/SW001", "requirement/sys/SYS002")]
    assert ask("SELECT ?l ?t { ?r fm:level ?l; fm:active true; dcterms:title ?t }") == [("1.10", "Lock@en")]


def test_the_default_languages_front_matter_leads(built):
    ask = built(
        {"en/a.md": "---\nstatus: done\n---\nx", "de/a.md": "---\nstatus: offen\ntags: [p, q]\n---\nx"}
    )
    assert ask("SELECT ?s { <requirement/a> fm:status|fm:tags ?s }") == ["done", "p", "q"]
    assert ask("SELECT ?s { <requirement/a#de> fm:status ?s }") == ["offen"]


def test_sections_can_be_queried(built):
    ask = built({"de/a.md": "### Buchen\n#### Aktor\n * Mitarbeiter\n#### Ablauf\n * tippen"})
    assert ask('SELECT ?t { ?r rq:hasSection [ rq:heading "Aktor"@de; rq:text ?t ] }') == ["Mitarbeiter@de"]


def test_includes_make_collections_and_self_links_tell_the_address(built):
    def tag(target):
        return f'{{% include "{target}" %}}'

    document = "\n\n".join(
        [
            "# Book",
            tag(f"git+{HOME}.git/en/requirements/req1.md#v1"),
            f"| a |\n|---|\n| {tag('../requirements/req2.md')} |",
            tag("/requirements/req9.md"),
            tag("__intro__.md"),
            tag("git+https://token@github.com/acme/other.git/en/requirements/req3.md"),
            f"`{tag('../requirements/req3.md')}` <!-- {tag('../requirements/req3.md')} -->",
        ]
    )
    files = {
        f"en/requirements/req{n}.md": f"[req{n}]({HOME}/blob/main/en/requirements/req{n}.md) T"
        for n in (1, 2, 3)
    }
    ask = built(
        files | {"en/docs/book.md": document, "en/docs/__intro__.md": "Intro", "en/docs/loose.md": "x"}
    )
    used = ask("SELECT ?r { <document/docs/book> a oslc_rm:RequirementCollection; oslc_rm:uses ?r }")
    assert used == ["requirement/req1", "requirement/req2", "requirement/req9"]
    assert ask("SELECT ?d { ?book rq:includes ?d }") == [
        "document/docs/__intro__",
        "git+https://github.com/acme/other.git/en/requirements/req3.md",
    ]
    assert ask("SELECT ?d { ?d a rq:Document }") == ["document/docs/__intro__", "document/docs/book"]
    assert ask("SELECT ?u { <requirement/req1#en> rq:url ?u }") == [
        f"{HOME}/blob/main/en/requirements/req1.md"
    ]


def test_documents_that_include_each_other_and_files_outside_read_nothing_more(built, tmp_path):
    (tmp_path / "secret.md").write_text("hunter2")
    both = '{% include "x.md" %}{% include "y.md" %}{% include "../../secret.md" %}{% include "key.txt" %}'
    ask = built({"en/a.md": "a", "d/x.md": both, "d/y.md": both, "d/key.txt": "hunter2"})
    assert ask("SELECT ?i { ?d a rq:Document; dcterms:identifier ?i }") == ["d/key.txt", "d/x.md", "d/y.md"]
    assert ask('SELECT ?o { ?s ?p ?o FILTER CONTAINS(STR(?o), "hunter2") }') == []
