"""A test here that fails calls for a change to hotdice, not to the test."""

from hashlib import sha256

from tests.release.frozen import HERE


def test_the_files_match_their_checksums():
    lines = (HERE / "SHA256SUMS").read_text().splitlines()
    listed = {name: digest for digest, name in (line.split("  ", 1) for line in lines)}
    files = {path.relative_to(HERE): path for path in HERE.rglob("*") if path.is_file()}
    found = {
        name.as_posix(): sha256(path.read_bytes()).hexdigest()
        for name, path in files.items()
        if not any(part.startswith((".", "__pycache__", "SHA256SUMS")) for part in name.parts)
    }
    assert found == listed
