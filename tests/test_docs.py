"""The examples in the README and the manual."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest

import verify
from tests.places import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_python_examples(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("name", ["chains.md", "symbols.md"])
def test_input_files(name):
    assert verify.load(json.loads(blocks(ROOT / "docs" / name, "json")[0])).to_json()


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(run, page):
    examples = "".join(blocks(page, "console")).split("$ verify ")[1:]
    for name, content in re.findall(
        r"as `([\w.-]+)`:\n\n```\w+\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    ):
        Path(name).write_text(content, encoding="utf-8")
    if page == PAGES[0]:
        examples.append(blocks(page, "sh")[0].partition("/verify ")[2] + blocks(page, "text")[0])
    for example in examples:
        command, *shown = example.splitlines()
        done = run(*shlex.split(command))
        assert done.exit_code == 0
        assert set(shown) - {"..."} <= set(done.stdout.splitlines())


@pytest.mark.parametrize("language", ["json", "toml", "csv"])
def test_game_files(tmp_path, language):
    (path := tmp_path / f"game.{language}").write_text(blocks(ROOT / "docs/games.md", language)[0])
    assert verify.load(path).shape == (2, 2)


def test_the_claims_file(tmp_path):
    (path := tmp_path / "claims.toml").write_text(blocks(ROOT / "docs/claims.md", "toml")[0])
    assert [claim.verdict for claim in verify.prove(path).claims] == ["proved"] * 3
