"""Trains the model of `html text`, or cross-validates its training by host.

    python -m training.main_text FOLDER [--cross-validate]

FOLDER holds wcxb-dev.tar.xz and news-dev.tar.xz; docs/main-text.md credits and describes them.
"""

import argparse
import statistics
from pathlib import Path

import numpy as np

from converter.html.main_part.blocks import outline_of
from converter.html.main_part.choice import title_of
from converter.html.main_part.features import features_of
from converter.html.main_part.furniture import remove_furniture, remove_unread
from converter.html.main_part.model import MODEL_FILE
from converter.html.text import main_text
from converter.html.tree import parse_text
from converter.model.documents import Document
from training.fit import example, fit, fold_of
from training.pages import CORPORA, f1, read_pages

FOLDS = 5
WEIGHTS = {"wcxb-dev": 1, "news-dev": 2}


def examples_of(pages):
    for page in pages:
        tree = parse_text(page.html)
        remove_unread(tree)
        remove_furniture(tree)
        outline = outline_of(tree.select_one("body"))
        if outline.blocks:
            features, texts = features_of(outline, title_of(tree)), [block.text for block in outline.blocks]
            yield example(page.host, features, texts, page.text, WEIGHTS[page.corpus])


def cross_validate(pages, examples):
    """Scores the Markdown of each page, made with a model that saw no page of its host."""
    models = [fit([e for e in examples if fold_of(e.host, FOLDS) != fold]) for fold in range(FOLDS)]
    for corpus in CORPORA:
        scores = [
            f1(main_text(Document(page.name, page.html), model=models[fold_of(page.host, FOLDS)]), page.text)
            for page in pages
            if page.corpus == corpus
        ]
        print(f"{corpus}: word F1 {statistics.mean(scores):.3f} on {len(scores)} pages")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cross-validate", action="store_true")
    options = parser.parse_args()
    pages = list(read_pages(options.folder))
    examples = list(examples_of(pages))
    if options.cross_validate:
        cross_validate(pages, examples)
    else:
        np.savez_compressed(MODEL_FILE, **fit(examples)._asdict())


if __name__ == "__main__":
    main()
