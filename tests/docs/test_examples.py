"""Runs the examples of each page in order, in a folder of its own.

| Block | What is done |
|---|---|
| `python` | It is run, after the page's earlier ones, and so is each `test_` function that it defines. |
| `toml`, `proof` or `latex`, starting with a comment that is a file's name | It is saved under that name. |
| `console` | Each `$ hsgd` line is run. Any output shown must match, and `...` stands for anything. |

The exit status must be the one that the shown output implies, or that a comment `# exit status N` states.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# .ci/run checks the whole paper itself.
WHOLE_PAPER = re.compile(r"hsgd verify( --json| --search| --html \S+)*")


def run_examples(markdown, name, hsgd, capsys):
    namespace = {"__name__": "__main__"}
    for block in MarkdownIt().parse(markdown):
        if block.info == "python":
            # The padding makes a traceback name the page's own line.
            exec(compile("\n" * (block.map[0] + 1) + block.content, name, "exec"), namespace)
            for test in re.findall(r"^def (test_\w+)", block.content, re.MULTILINE):
                namespace[test]()
            capsys.readouterr()
        elif named := re.match(r"[#%] (\S+\.(toml|proof|tex))\n", block.content):
            Path(named[1]).write_text(block.content, encoding="utf-8")
        elif block.info == "console":
            for example in re.split(r"^\$ ", block.content.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                run_command(*example.split("\n", 1), hsgd)


def run_command(command, shown, hsgd):
    program, *words = shlex.split(command, comments=True)
    if Path(program).name != "hsgd" or WHOLE_PAPER.fullmatch(" ".join(["hsgd", *words])):
        return
    outcome = hsgd(*words)
    printed = outcome.out + outcome.err
    assert outcome.status == implied_status(command, shown), f"$ {command}\n{printed}"
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    matches = not shown.strip() or doctest.OutputChecker().check_output(shown, printed, flags)
    assert matches, f"$ {command}\nThe page shows:\n{shown}\nIt prints:\n{printed}"


def implied_status(command, shown):
    if stated := re.search(r"# exit status (\d)", command):
        return int(stated[1])
    return 2 if shown.startswith("error:") else 1 if "not as expected" in shown.lower() else 0


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_as_shown(page, hsgd, capsys):
    run_examples(page.read_text(encoding="utf-8"), str(page), hsgd, capsys)


@pytest.mark.parametrize(
    "example",
    [
        "console\n$ hsgd bound holder-constant p=2\n3\n...",
        "console\n$ hsgd bound holder-constant p=3",
        "console\n$ hsgd bound holder-constant p=2  # exit status 1",
        "python\nassert False",
        "python\ndef test_it():\n    assert False",
    ],
)
def test_a_false_example_fails(example, hsgd, capsys):
    with pytest.raises(AssertionError):
        run_examples(f"```{example}\n```\n", "page.md", hsgd, capsys)
