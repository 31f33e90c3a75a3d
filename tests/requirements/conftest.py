import pytest

import converter
from tests.repositories import values, write_files


@pytest.fixture
def built(tmp_path):
    """Builds a folder of files with some lines of settings. Gives a function that asks the graph."""

    def build(files, settings="", **options):
        write_files(tmp_path / "repo", files)
        config = tmp_path / "reqs2ttl.toml"
        config.write_text(f'[[requirements]]\nsource = "repo"\n{settings}')
        converter.build(config=config, data=tmp_path / "data", **options)
        return lambda query: values(tmp_path / "data", query)

    return build
