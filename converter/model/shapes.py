"""Where the bundled vocabulary and SHACL shapes lie."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds them inside the package; a checkout, and so an editable install, beside it.
SHAPES = _PACKAGE / "shapes" if (_PACKAGE / "shapes").is_dir() else _PACKAGE.parent / "shapes"


def vocabulary_files() -> list[Path]:
    return sorted(SHAPES.glob("vocabulary*.ttl"))


def shape_files() -> list[Path]:
    return sorted(SHAPES.glob("*.shapes.ttl"))
