"""The figures of docs/translations.md."""

import converter
from benchmarks.translations import flagged_texts, score


def test_asvs(real, tmp_path):
    converter.build(real / "asvs.bundle", data=tmp_path)
    found = score(real, "asvs", tmp_path)
    assert found.precision >= 0.6
    assert found.recall >= 0.8
    assert "en" not in {language for _, language in flagged_texts(tmp_path, "outdated", "mismatches")}
    assert sum(name == "4.0/3.4.3" for name, _ in flagged_texts(tmp_path, "mismatches")) == 6
    assert [row["language"].value for row in converter.query("different-ids", data=tmp_path)] == ["ar"]


def test_the_requirements_repository(real, tmp_path):
    converter.build(real / "dda-requirements.bundle", data=tmp_path)
    found = score(real, "dda", tmp_path)
    assert found.precision >= 0.9
    assert found.recall >= 0.5
    for each in converter.status(data=tmp_path).coverage:
        assert each.translated == each.current + each.outdated
        assert each.requirements == each.translated + each.untranslated + each.missing
