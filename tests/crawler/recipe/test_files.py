import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.recipe.files import MAX_BYTES, built_in, from_bytes, from_file, from_toml, to_toml
from crawler.recipe.table import RecipeError

TEXT = st.text(st.sampled_from("a中 \\\"'\n\t{}#=.\x1b\x7f"), max_size=6)
RULE = TEXT | st.lists(TEXT, max_size=2) | st.dictionaries(TEXT, TEXT | st.lists(TEXT, max_size=2), max_size=2)
SECTION = st.dictionaries(st.sampled_from(["item", "fields", "form"]), TEXT | st.dictionaries(TEXT, RULE, max_size=2))


@given(st.dictionaries(TEXT, TEXT | st.booleans() | st.integers(0, 9) | st.lists(TEXT, max_size=2) | SECTION))
def test_data_survives_the_trip_through_toml(data):
    assert from_toml(to_toml(data)) == data


def test_every_built_in_recipe_survives_the_trip_through_toml():
    for path in built_in().values():
        assert from_toml(to_toml(from_file(path))) == from_file(path)


def test_patterns_are_written_without_doubled_backslashes():
    assert "'/a/\\d+'" in to_toml({"follow": {"detail": [r"/a/\d+"]}})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_file_is_read_as_notepad_saves_it(encoding):
    assert from_bytes('name = "招聘信息"\r\nkind = "job"\r\n'.encode(encoding)) == {"name": "招聘信息", "kind": "job"}


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"a = 1\nname = board\n", "line 2"),
        (b"#" * (MAX_BYTES + 1), "1 MB"),
        (b"a = " + b"1" * 5000, "not valid TOML"),
        (b"a" + b""".b . 'c'."\\"" """ * 50_000 + b"= 1", "32 parts"),
    ],
    ids=["syntax", "size", "long number", "dotted key"],
)
def test_a_bad_file_says_why(content, says):
    with pytest.raises(RecipeError, match=says):
        from_bytes(content)
