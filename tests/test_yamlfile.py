import json
import time
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotdice.errors import HotdiceError
from hotdice.files.documents import read_model
from hotdice.files.fields import (
    Boolean,
    DecimalNumber,
    FileModel,
    Keyword,
    NumberTable,
    Text,
    WholeNumber,
)
from hotdice.files.folders import files_by_id


class Sample(FileModel):
    name: Text = ""
    count: WholeNumber = 0
    share: DecimalNumber = 0
    flag: Boolean = False
    goal: Keyword[Literal["lowest", "highest"]] = "lowest"
    items: tuple[WholeNumber, ...] = ()
    table: NumberTable[dict[WholeNumber, WholeNumber]] | None = None


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("yaml") / "sample.yaml"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_model(path, Sample)

    return read


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("count: 10,000", 10_000),
        ("count: 10_000", 10_000),
        ("count: '12'", 12),
        ("count: 12.0", 12),
        ("count: 1e9", 10**9),
        ("count: −3", -3),
        ("count:\t12\t# a dozen", 12),
        ("count:\xa012", 12),
        ("Count: 12", 12),
        ("share: .15", 0.15),
        ("flag: Yes", True),
        ("flag: 'FALSE'", False),
        ("goal: Highest", "highest"),
        ("name: No", "No"),
        ("name: 10000", "10000"),
        ("name: 010", "010"),
        ("name: 2024-01-02", "2024-01-02"),
        ("items: [100,200,300]", (100, 200, 300)),
        ("items: [1,2,3]", (1, 2, 3)),
        ("items: [25,50,100,200]", (25, 50, 100, 200)),
        ("items: [300,100,200,50]", (300, 100, 200, 50)),
        ("items: [1,5000]", (1, 5000)),
        ("table: {1: 2,500: 7}", {1: 2, 500: 7}),
        ("name: a\tb\t# c", "a\tb"),
        ("name: 'a\tb'", "a\tb"),
        ('name: "a\\\tb\n\tc"', "a\tb c"),
        ("name: a\n \tb", "a b"),
        ("name:\n \ta", "a"),
        ("name: |\t# sql\n  a\n  \tb\tc\n\t\n  d\n\t# end", "a\n\tb\tc\n\nd"),
        ("name: >\n  \ta\n  b", "a\nb"),
        ("items: [\n\t1,\t2,\n\t]", (1, 2)),
        ("items:\n-\t1\n-\t2", (1, 2)),
        ("items: [1, 500]", (1, 500)),
        ("items: [&n 4, *n]", (4, 4)),
        ("table: {'1': '1,000', 2: 200}", {1: 1000, 2: 200}),
        ("table: {1: 100,2: 200}", {1: 100, 2: 200}),
        ("table:\n  1: 1,000", {1: 1000}),
    ],
)
def test_values_as_people_type_them(read, line, value):
    assert getattr(read(line), line.partition(":")[0].lower()) == value


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(read, encoding, newline):
    text = "---\nname: Zoë’s\n\t\ncount: 4\n---\n".replace("\n", newline)
    assert read(text.encode(encoding)) == Sample(name="Zoë’s", count=4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name: x\ncuont: 4", "line 2: cuont: unknown key. Did you mean 'count'?"),
        ("count: 1\nCOUNT: 2", "line 2: COUNT: this key is repeated (first on line 1)"),
        ("table: {1: 2, '1': 3}", "table.1: this key is repeated"),
        ("table: {1: 2, +1: 3}", "table: two keys spell the same number"),
        ("table: {one: 2}", "table.one: expected a whole number"),
        ("table: {1: 1,000}", "table.1: inside brackets a comma splits 1,000 in two. Write 1000"),
        ("table: {1:2}", "put a space after the colon"),
        ("items: [1,000]", "a comma splits 1,000"),
        ("items: [500, 1,500]", "a comma splits 1,500"),
        ("items: [1,000,000]", "Write 1000000"),
        ("items: [2,500,7,500]", "a comma splits 2,500"),
        ("items: [500,1,500]", "a comma splits 1,500"),
        ("items: [-12,500,10,500]", "a comma splits -12,500"),
        ("items: [1,500.5]", "a comma splits 1,500.5"),
        ("table: {1: 2,500,5: 7,500}", "table.1: inside brackets a comma splits 2,500 "),
        ("table: {1,500: 2}", "table: inside brackets a comma splits 1,500"),
        ("items: 3", "items: expected a list"),
        ("items:\n- 1\n- x", "line 3: items.1: expected a whole number"),
        ("count: true", "count: expected a whole number, but found 'true'"),
        ("count: 010", "starts with a zero"),
        ("count: 1:30", "expected a whole number"),
        ("count: 0x10", "expected a whole number"),
        ("count: 10.000", "expected a whole number"),
        ("count: 1,00", "expected a whole number"),
        ("count: 2.5", "expected a whole number"),
        ("count:", "found an empty value"),
        pytest.param("count: " + "9" * 5000, "far too long", id="long number"),
        ("share: 0,15", "decimal point"),
        ("share: .nan", "expected a number"),
        ("share: 1e-999", "cannot be stored exactly"),
        ("flag: 2", "expected true or false"),
        ("goal: lowset", "Did you mean 'lowest'?"),
        ("name: [x]", "expected text"),
        ('name: "\\ud800"', "cannot be printed"),
        ('name: "C:\\Users"', "backslash"),
        ("```yaml\ncount: 1\n```", "Remove the backticks"),
        ("name: a: b", "line 1: this is not valid YAML"),
        ("name: {{< x >}}", "in quotes"),
        ("name: !!binary eA==", "tags are not supported"),
        ("items: [1, 2\ncount: 3", "line 1: this is not valid YAML"),
        ("table:\n\t1: 2", "line 2: this line is indented with a tab"),
        ("table:\n  \t1: 2", "line 2: this line is indented with a tab"),
        ("name: a\n\tcount: 2", "line 2: this line is indented with a tab"),
        ("items:\n- 1\n\t- 2", "line 3: this line is indented with a tab"),
        ("name: |\n  a\n\tb", "line 3: this line is indented with a tab"),
        ("\tcount: 2", "line 1: this line is indented with a tab"),
        ("table: {<<: {1: 2}}", "merge keys"),
        ("count: 1\n---\ncount: 2", "line 3: a second document"),
        ("", "the file is empty"),
        ("# only a comment", "the file is empty"),
        ("- 1", "expected lines of 'key: value'"),
        (b"name: \x1b", "control character"),
        (b"PK\x03\x04\x00\x81", "Save it as UTF-8"),
    ],
)
def test_refusals_name_the_place_and_the_cause(read, content, message):
    with pytest.raises(HotdiceError) as refusal:
        read(content)
    assert message in str(refusal.value)
    assert "sample.yaml" in str(refusal.value)
    assert "\n" not in str(refusal.value)


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param(ALIAS_BOMB, "aliases unfolded", id="alias bomb"),
        pytest.param("items: &loop [*loop]", "nested", id="alias loop"),
        pytest.param("items: " + "[" * 50_000, "nested", id="deep"),
        pytest.param("#" * 1_000_000, "bytes", id="huge"),
    ],
)
def test_oversized_files_are_refused_quickly(read, content, message):
    start = time.process_time()
    with pytest.raises(HotdiceError, match=message):
        read(content)
    assert time.process_time() - start < 5


def test_a_folder_and_a_missing_file_are_refused(tmp_path):
    with pytest.raises(HotdiceError, match="is a folder"):
        read_model(tmp_path, Sample)
    with pytest.raises(HotdiceError, match="no such file"):
        read_model(tmp_path / "absent.yaml", Sample)


PIECES = ["count", "table", "items", "name", ": ", "\n", "  ", "1", "000", "&a ", "*a", "- ", "? "]


def test_json_that_is_indented_with_tabs(read):
    data = {"name": "a\tb", "items": [1, 500], "table": {1: 2}}
    assert read("\t" + json.dumps(data, indent="\t")) == Sample(**data)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *"[]{},:'\"\\#|>!%~\t"]), max_size=15).map("".join))
def test_any_text_is_read_or_refused_in_one_line(read, text):
    try:
        assert isinstance(read(text), Sample)
    except HotdiceError as refusal:
        assert len(str(refusal).splitlines()) == 1


def test_listing_skips_what_is_not_a_users_yaml_file(tmp_path):
    for name in (
        "a.yaml",
        "b.YML",
        ".a.yaml",
        ".#a.yaml",
        "#a.yaml#",
        "a.yaml~",
        "~$a.yaml",
        "c.md",
    ):
        (tmp_path / name).touch()
    (tmp_path / "folder.yaml").mkdir()
    assert files_by_id(tmp_path) == {"a": tmp_path / "a.yaml", "b": tmp_path / "b.YML"}
    assert files_by_id(tmp_path / "absent") == {}
