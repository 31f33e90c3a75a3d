"""What the layout promises to those who change the code or call it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import converter

PRINT_FINGERPRINTS = """
from converter.jobs.build.kinds import KINDS
from converter.jobs.build.opening import kind_fingerprint
for name in ("requirements", "html", "xml"):
    print(name, kind_fingerprint(KINDS[name]))
"""


def fingerprints(folder):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    printed = subprocess.check_output([sys.executable, "-c", PRINT_FINGERPRINTS], cwd=folder, env=environment)
    return dict(line.split() for line in printed.decode().splitlines())


@pytest.mark.parametrize(
    ("edited", "converted_again"),
    [
        ("jobs/export/sheets.py", set()),
        ("requirements/merge.py", {"requirements"}),
        ("xml/records.py", {"xml"}),
        ("model/vocabulary.py", {"requirements", "html", "xml"}),
    ],
)
def test_an_edit_converts_only_the_kinds_that_use_the_code(tmp_path, edited, converted_again):
    shutil.copytree(Path(converter.__file__).parent, tmp_path / "converter")
    before = fingerprints(tmp_path)
    with open(tmp_path / "converter" / edited, "a") as file:
        file.write("EDITED = True\n")
    after = fingerprints(tmp_path)
    assert {kind for kind in before if before[kind] != after[kind]} == converted_again


def test_each_public_name_can_be_imported():
    assert {"build", "BuildReport", "Finding"} <= set(converter.__all__)
    assert [getattr(converter, name).__name__ for name in converter.__all__] == converter.__all__


def test_no_package_has_the_name_of_a_public_call():
    assert not {path.stem for path in Path(converter.__file__).parent.iterdir()} & set(converter.__all__)
