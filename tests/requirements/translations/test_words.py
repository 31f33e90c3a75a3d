"""What counts as a change of words, how it is shown, and which edit answers it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from converter.requirements.translations.changes import marked_changes, word_changes
from converter.requirements.translations.proportion import WordEdit, answers
from converter.requirements.translations.words import words_of


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('The user\'s "key"', "the user\u2019s \u201ckey\u201d."),
        ("5-10 MB", "5 \u2013 10MB"),
        ("-5", "\u22125"),
        ("multi factor", "multi-factor"),
        ("密码,至少8个", "密码\uff0c至少\uff18个。"),
    ],
)
def test_typography_is_no_change(old, new):
    assert words_of(old) == words_of(new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("at -5", "at 5"),
        ("1.5", "15"),
        (".5", "5"),
        ("a < b", "a > b"),
        ("a = b", "a != b"),
        ("5", "5%"),
        ("can", "can't"),
        ("a typical one", "atypical one"),
        ("HTTP", "HTTPS"),
        ("a before b", "b before a"),
        ("काम", "कम"),
    ],
)
def test_numbers_signs_negations_spelling_and_order_are(old, new):
    assert words_of(old) != words_of(new)


@pytest.mark.parametrize(
    ("original", "own", "is_answer"),
    [
        ("use HTTP > use HTTPS", "nutze HTTP > nutze HTTPS", True),
        ("use HTTP > use HTTPS", "nuze HTTP > nutze HTTP", False),
        ("a key > no key", "ein Schlüssel > kein Schlüssel", True),
        ("a key > no key", "ein Schlussel > ein Schlüssel", False),
        ("a key > no key", "ein Pass wort > ein Passwort", False),
        ("8 tries > 12 tries", "8 Versuche > 8 Anläufe", False),
        ("8 tries > 12 tries", "8 Versuche > zwölf Versuche", True),
        ("用パスワード > 用アカウント", "a password > an account", True),
    ],
)
def test_an_edit_in_proportion(original, own, is_answer):
    edits = [WordEdit(*map(words_of, edit.split(" > "))) for edit in (own, original)]
    assert answers(*edits, together=False) is is_answer


def test_one_commit_may_fix_the_spelling_of_both():
    edits = WordEdit(("paswort",), ("passwort",)), WordEdit(("pasword",), ("password",))
    assert (answers(*edits, together=True), answers(*edits, together=False)) == (True, False)


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("at least 8 characters", "at least 12 characters", "at least [-8-] {+12+} characters"),
        ("密码至少8个字符。", "密码至少12个字符。", "密码至少[-8-]{+12+}个字符。"),
        ("ドアは赤い", "ドアは青い", "ドアは[-赤-]{+青+}い"),
    ],
)
def test_changed_words_or_characters_are_marked(old, new, marked):
    assert marked_changes(word_changes(old, new)) == marked


def test_edits_far_apart_in_a_long_text_stay_small():
    old = [f"w{number % 997}x{number % 101}" for number in range(30_000)]
    changes = word_changes(" ".join(old), " ".join(["first", *old[1:-1], "last"]))
    assert [text.strip() for kind, text in changes if kind == "added"] == ["first", "last"]


@given(*[st.lists(st.sampled_from(["a ", "b ", "c\n", "密", "码"]), max_size=12).map("".join)] * 2)
def test_the_changes_give_both_texts(old, new):
    changes = word_changes(old, new)
    for text, left_out in ((old, "added"), (new, "removed")):
        joined = "".join(piece for kind, piece in changes if kind != left_out)
        assert "".join(joined.split()) == "".join(text.split())
