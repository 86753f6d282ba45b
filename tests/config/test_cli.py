import re


def test_the_account_commands_work_on_an_empty_data_folder(gleanery):
    assert "does not exist" in gleanery.run("changepassword", "nobody", succeeds=False).stderr


def test_help_lists_the_products_commands_with_what_they_do(gleanery):
    listed = re.findall(r"^  (\w+) +\w", gleanery.run().stdout, re.MULTILINE)
    assert {"serve", "crawl", "search", "changepassword"} <= set(listed)
    assert "flush" not in listed


def test_redirected_output_is_utf_8_whatever_the_locale(gleanery):
    gleanery.env["PYTHONIOENCODING"] = "cp1252"
    assert "来信人" in gleanery.run("recipe", "beijing-letters").stdout
