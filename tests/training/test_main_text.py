import numpy as np

from converter.html.text import main_text
from converter.model.documents import Document
from training.fit import fit
from training.main_text import examples_of
from training.pages import TruePage, f1


def page(number):
    true, other = (
        [f"In {word} {number} {n}, the seal {n} is checked for wear {number} before use." for n in range(8)]
        for word in ("step", "teaser")
    )
    menu = "".join(f"<li><a href=/{n}>Chapter {n} of the guide</a>" for n in range(12))
    parts = [f"<div class=story><p>{'<p>'.join(true)}</div>", f"<div class=more><p>{'<p>'.join(other)}</div>"]
    html = f"<html><ul>{menu}</ul>{parts[number % 2]}{parts[1 - number % 2]}"
    return TruePage("wcxb-dev", str(number), f"host{number}.example", html, "\n".join(true))


def test_training_is_repeatable_and_carries_over_to_an_unseen_page():
    examples = list(examples_of(map(page, range(30))))
    model = fit(examples)
    assert all(map(np.array_equal, model, fit(examples)))
    unseen = page(31)
    assert f1(main_text(Document("a.html", unseen.html), model=model), unseen.text) == 1
