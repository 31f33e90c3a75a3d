import pytest

import converter
from converter.requirements.shapes.whole_file import read_file
from converter.requirements.translations.mismatch import mismatches

TABLE = "Limits\n\n| Role | Loans | Renews |\n|---|---|---|\n| %s |"


def found(english, other):
    original, own = (read_file(text.encode(), "req1.md", "req1") for text in (english, other))
    return [(each.own.text, each.original.text) for each in mismatches(own, original, "")]


@pytest.mark.parametrize(
    ("english", "other"),
    [
        *(("1,000 users", f"{n} Nutzer") for n in ("1.000", "1000", "1 000", "1\u202f000", "1'000", "١٠٠٠")),
        ("1,234.5 or 0.5 m", "1.234,5 oder 0,5 m"),
        ("0.50 euros", "0,5 Euro"),
        ("100,000 users", "1,00,000 उपयोगकर्ता"),
        ("100,000 users", "10万人"),
        ("2 million users", "200万人"),
        ("12 books", "zwölf Bücher"),
        ("two tries in 3 days", "2 Versuche in drei Tagen"),
        ("twenty tries in 30 days", "20 Versuche in dreißig Tagen"),
        ("by January 31, 2024", "bis 31.01.2024"),
        ("by 2024-01-31", "bis 31.1.2024"),
        ("Hex: https://e.org/1.2/spec", "Basis 16: [Norm](https://e.org/1.2/spec)"),
        ("at 5 pm", "um 17 Uhr"),
        ("at 10:30", "um 10.30 Uhr"),
        ("levels 1,2,3", "Stufen 1, 2, 3"),
        ("5-10 days", "5 bis 10 Tage"),
        (TABLE % "Guest | 0 | x", TABLE % "Gast | 0 | ✓"),
        ("down to -5 degrees", "温度为-5度"),
        ("see NET-1", "देखें नेट -1"),
        ("Use 3.1, as 3.1 and later work. 3.1 is free", "Nimm 3.1 oder neuer. Übersetzt 2020"),
        ("* Title\n  * one", "# Titel\n* eins"),
        (TABLE % "Guest | 1,000 | ✓", TABLE % "Gast | 1.000 | ✔\ufe0f"),
        (TABLE % "Guest | 0 | ✓", TABLE % "Gast | keine | ja"),
    ],
)
def test_how_a_language_writes_is_no_mismatch(english, other):
    assert found(english, other) == []


@pytest.mark.parametrize(
    ("english", "other", "values"),
    [
        ("12 characters", "8 Zeichen", ("8", "12")),
        (TABLE % "Guest | 0 | X", TABLE % "Gast | 0 | ", ("", "X")),
        ("8 letters and 12 digits", "8 Buchstaben und 8 Ziffern", ("8", "12")),
        ("12 characters", "٨ أحرف", ("8", "12")),
        ("a key of 2 parts", "ein Schlüssel aus 3 Teilen", ("3", "2")),
        ("1,000 users", "1 Nutzer", ("1", "1,000")),
        ("down to -5", "bis 5", ("5", "-5")),
        ("1.5 s", "15 s", ("15", "1.5")),
        ("see 4.3.1", "siehe 4.1.3", ("4.1.3", "4.3.1")),
        ("8 to 12, at least 12", "8 bis 12, mindestens 8", ("8", "12")),
        ("---\ntitle: 12 loans\n---\nText", "---\ntitle: 8 Bücher\n---\nText", ("8", "12")),
        ("Title\n\n* a\n* b", "Titel\n\n* a", ("1", "2")),
        (TABLE % "Guest | 3 | ✓", TABLE % "Gast | 3 |", ("", "✓")),
        (TABLE % "Guest | 3 | ✓", TABLE % "Gast | 4 | ✓", ("4", "3")),
    ],
)
def test_a_mismatch_is_told_once_with_both_values(english, other, values):
    assert found(english, other) == [values]


def test_the_finding_needs_no_history_and_names_both_lines(built, tmp_path):
    rows = "| ID | %s | CWE |\n|---|---|---|\n| REQ-1 | %s | 1 |\n| REQ-2 | %s | 2 |\n| REQ-3 | %s | %s |"
    english = rows % ("Requirement", "It must lock", "It must ring", "It must open", 1275)
    german = "# Tür\n\n" + rows % ("Anforderung", "Sie muss schließen", "Sie läutet", "Sie öffnet", 16)
    built({"en/spec.md": english, "de/spec.md": german})
    assert list(map(str, converter.check(data=tmp_path / "data").findings)) == [
        "de/spec.md:7: warning translation-mismatch: REQ-3 disagrees with its original: "
        'the cell CWE is "16" at de/spec.md:7, but "1275" at en/spec.md:5'
    ]
