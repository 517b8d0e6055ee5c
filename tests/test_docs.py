"""The manual's examples run, and it keeps up with the commands and settings."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from lodkin import api
from lodkin.bundled import EXAMPLE
from lodkin.cli.main import COMMANDS
from tests import settings_page
from tests.programs import PATH, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python|sparql|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


def pages_with(*languages):
    found = [p for p in PAGES if any(kind in languages for kind, _ in BLOCK.findall(read(p)))]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def blocks(page, language):
    return [code for kind, code in BLOCK.findall(read(page)) if kind == language]


@pages_with("sh", "python")
def test_commands_and_programs_run(page, example_store, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "example")
    shutil.copytree(example_store, tmp_path / "lodkin-store")
    place = {"cwd": tmp_path, "env": os.environ | {"PATH": PATH}}
    # A page's Python blocks build on one another.
    run(sys.executable, "-c", "\n".join(blocks(page, "python")), **place)
    for code in blocks(page, "sh"):
        run("bash", "-euo", "pipefail", "-c", code, **place)


@pages_with("sparql")
def test_queries_have_answers(page, example_store):
    for query in blocks(page, "sparql"):
        assert api.query(query, api.Settings(store=example_store)), query


@pages_with("toml")
def test_settings_files_load(page, tmp_path):
    for content in blocks(page, "toml"):
        (tmp_path / "lodkin.toml").write_text(content, encoding="utf-8")
        assert api.load_settings(tmp_path / "lodkin.toml") != api.Settings()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_readme_lists_every_command_and_page():
    readme = read(PAGES[0])
    assert [name for name in COMMANDS if f"`lodkin {name}" not in readme] == []
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_settings_page_is_current():
    assert read(settings_page.PAGE) == settings_page.page(), "run `python -m tests.settings_page`"


def test_the_python_page_names_the_whole_api():
    page = read(ROOT / "docs" / "python.md")
    assert [name for name in api.__all__ if not re.search(rf"`(api\.)?{name}\b", page)] == []
