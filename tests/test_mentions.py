import pytest

from hotdice.files.mentions import files_named_in

FILES = ["data/class.csv", "data/old (1).csv", "pages/map.png", "results/mine.svg", "other.txt"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("""<< sql("SELECT count(*) FROM read_csv('data/class.csv')") >>""", FILES[:1]),
        ("pl.read_csv('data/old (1).csv')", FILES[1:2]),
        ("FROM 'data/*.csv'", FILES[:2]),
        ('open(f"data/{name}.csv")', FILES[:2]),
        ('Path(__file__).parents[1] / "data" / name', FILES[:2]),
        ("![A map](map.png 'title') ![](../results/mine.svg)", FILES[2:4]),
        ("image: map.png", FILES[2:3]),
        ('open_results("results"), ".", "..", "/", "*", data', []),
    ],
)
def test_the_files_that_a_text_names(tmp_path, text, expected):
    for name in FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (page := tmp_path / "pages/page.qmd").write_text(text)
    found = files_named_in([page], [tmp_path, page.parent])
    assert found == [tmp_path / name for name in expected]
