import json

from hotdice.report.offline import SMALL_BYTES, write_worker


def test_a_game_is_saved_unasked_without_its_tables_for_four_and_five(tmp_path):
    sizes = {"a/game": 1, "a/payoffs-2-0": 1, "a/payoffs-5-0": SMALL_BYTES, "b/game": SMALL_BYTES}
    for name, size in sizes.items():
        (path := tmp_path / f"play/{name}.js").parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b" " * size)
    write_worker(tmp_path, ["a", "b"], "")
    line = (tmp_path / "offline.js").read_text(encoding="utf-8").partition(";\n")[0]
    site = json.loads(line.removeprefix("const SITE = "))
    assert site["pages"] == ["play/a/game.js", "play/a/payoffs-2-0.js"]
    assert "play/a/payoffs-5-0.js" in site["games"]["a"]
