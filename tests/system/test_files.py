from concurrent.futures import ThreadPoolExecutor

import pytest

from converter.system.files import replacing


def test_writers_of_one_file_never_publish_each_others_half(tmp_path):
    path = tmp_path / "out" / "a"

    def write(letter):
        for _ in range(30):
            with replacing(path, durable=False) as file:
                for _ in range(10):
                    file.write(letter * 10_000)
            assert path.read_bytes() in (b"a" * 100_000, b"b" * 100_000, b"c" * 100_000)

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, [b"a", b"b", b"c"]))
    assert list(path.parent.iterdir()) == [path]


def test_the_draft_of_a_failed_or_killed_writer_does_not_stay(tmp_path):
    path = tmp_path / "out" / "a"
    with pytest.raises(KeyboardInterrupt), replacing(path):
        (draft,) = path.parent.iterdir()
        raise KeyboardInterrupt
    assert not draft.exists()
    draft.write_bytes(b"left by a kill")
    with replacing(path) as file:
        file.write(b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"new"]
