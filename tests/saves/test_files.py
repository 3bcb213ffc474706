from talemill_saves import files


def test_a_long_file_is_flushed_as_it_is_written(tmp_path, monkeypatch):
    path, sizes = tmp_path / "long", []
    monkeypatch.setattr(files, "_MOST_UNFLUSHED", 10)
    monkeypatch.setattr(files, "_sync", lambda descriptor: sizes.append(path.stat().st_size))
    with path.open("wb") as file:
        files.write_steadily(file, [b"four"] * 7)
    assert (sizes, path.read_bytes()) == ([12, 24], b"four" * 7)
