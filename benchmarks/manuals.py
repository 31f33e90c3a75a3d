"""How many headings and code blocks of manuals `html text` keeps.

    python -m benchmarks.manuals FOLDER...

Each folder holds the HTML of one manual, such as /usr/share/doc/python-flask-doc/html.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import converter

# Where Sphinx, MkDocs, DocBook and AsciiDoc put the text, and what they put into it that is no text.
MAIN = ("[role=main]", "#yui-main", "#main-content", "#content", "body")
NO_TEXT = "script, nav, [role=navigation], .navheader, .navfooter, .linenos, .headerlink"
KINDS = {"headings": "h1, h2, h3, h4, h5, h6", "code blocks": "pre"}


def parts(root, kind):
    """A heading is known by its letters; code must have the same lines."""
    for line_break in root.css("pre br"):
        line_break.replace_with("\n")
    texts = (node.text() for node in root.css(KINDS[kind]))
    if kind == "headings":
        return Counter(filter(None, (re.sub(r"\W", "", text) for text in texts)))
    return Counter(re.sub(r"[ \t]+$", "", text, flags=re.M).strip("\n") for text in texts if text.strip())


def count(path):
    page = LexborHTMLParser(path.read_text(errors="replace"))
    for node in reversed(page.css(NO_TEXT)):
        node.decompose()
    main = next(filter(None, map(page.css_first, MAIN)), page.root)
    markdown = "".join(
        record.text for record in converter.extract_text(path, jobs=1, on_finding=lambda _: None)
    )
    rendered = LexborHTMLParser(MarkdownIt().enable("table").render(markdown))
    for kind in KINDS:
        true = parts(main, kind)
        yield kind, (true & parts(rendered, kind)).total(), true.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--size", type=int, default=100, help="pages of each manual")
    options = parser.parse_args()
    all_kept, all_true = Counter(), Counter()
    for folder in options.folders:
        paths = sorted(path for path in folder.rglob("*.html") if path.is_file())
        kept, true = Counter(), Counter()
        for path in random.Random(1).sample(paths, min(options.size, len(paths))):
            for kind, found, wanted in count(path):
                kept[kind] += found
                true[kind] += wanted
        print(f"{folder}:", ", ".join(f"{kept[kind]} of {true[kind]} {kind}" for kind in KINDS))
        all_kept += kept
        all_true += true
    for kind, wanted in all_true.items():
        print(f"{kind}: {all_kept[kind] / wanted:.2%} of {wanted:,} kept (target: 99%)")


if __name__ == "__main__":
    main()
