import re

import pytest

from proofs_checks import ClaimError
from proofs_checks.checking.reading import read_file, read_statements

FILE = """\
assume = ["1 < p <= 2"]

[define]
"clip(v)" = "min(1, τ/‖v‖)*v"

[[claim]]
id = "shrinks"
statement = "norm(clip(x)) <= tau"
assume = ["tau > 0"]
vectors = ["x"]

[[claim]]
statement = "p > 2"
expect = "refuted"
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content):
        path = tmp_path / "a.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path.relative_to(tmp_path))

    return read


def test_reads_a_file(read):
    first, second = read(FILE)
    assert (first.id, first.source, first.expect) == ("shrinks", "a.toml:6", "proved")
    assert first.statement == "norm(min(1, tau/norm(x))*x) <= tau"
    assert first.assumptions == ("1 < p <= 2", "tau > 0")
    assert (second.id, second.assumptions, second.expect) == ("claim-2", ("1 < p <= 2",), "refuted")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + FILE,
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", " \t\n  ").rstrip(),
        FILE.replace('= "', '= " ').replace('"\n', ' "\n').replace('["', '[" '),
        FILE.replace('["x"]', '"x"').replace('["tau > 0"]', '"tau > 0"').replace("refuted", "Refuted"),
    ],
    ids=["byte-order mark", "CRLF", "spaces around lines", "spaces in quotes", "no lists"],
)
def test_reads_it_as_people_save_it(read, saved):
    assert read(saved) == read(FILE)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FILE.replace('"p > 2"', '"p > 2'), "a.toml:13: not valid TOML"),
        (FILE + 'note = """open', "a.toml:15: not valid TOML"),
        (FILE.replace("assume", "asume", 1), "a.toml:1: unknown key 'asume'; did you mean assume?"),
        (FILE.replace("[[claim]]", "[[claims]]"), "a.toml:6: unknown key 'claims'"),
        (FILE.replace("[define]\n", '[define]\nassume = "p > 1"\n'), "assume stands under [define]"),
        ('[claim]\nstatement = "1 > 0"', "double brackets"),
        ("[define]\nq = 2", "in quotes"),
        ("# nothing", "no claims"),
        (FILE.encode("utf-16"), "a.toml:1: the text is not UTF-8"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 5_000_001, "limit"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else None,
)
def test_refuses_a_bad_file(read, content, message):
    with pytest.raises(ClaimError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ('statement = "x > 0"\nassumes = ["x > 1"]', "unknown key 'assumes'; did you mean assume?"),
        ('statement = "x > 0"\nexpect = "true"', "unknown verdict 'true'"),
        ('statement = "x > 0"\nassume = [1]', "assume must list texts"),
        ('statement = "x > 0"\nid = "shrinks"', "a.toml:6 has the same id"),
        ('statement = "x > > 0"', "column 5"),
        ("statement = 1", "needs a statement"),
        ("", "needs a statement"),
    ],
)
def test_a_bad_claim_does_not_hide_the_others(read, lines, reason):
    *good, bad = read(f"{FILE}[[claim]]\n{lines}")
    assert good == read(FILE)
    assert (bad.verdict, bad.source, bad.claim) == ("error", "a.toml:15", None)
    assert reason in bad.reason


@pytest.mark.parametrize(
    ("statement", "warning"),
    [("|e| >= 0", "exp(1)"), ("sum(step, t, 1, 3) > t", "renamed t'"), ("eta <= a + t", None)],
)
def test_warns_of_a_reading_that_may_surprise(statement, warning):
    (result,) = read_statements([statement], {"define": {"step": "1/t"}})
    assert [warning in text for text in result.warnings] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("top", "own", "errors"),
    [
        ('integers = ["N"]', "", [True, False]),
        ("", 'integers = ["k"]', [True, False]),
        ('integers = ["m", "k"]', "", [False, False]),
        ('vectors = ["v"]', 'integers = ["n", "k"]', [False, False]),
    ],
)
def test_a_declaration_that_misses_its_claim_is_an_error(read, top, own, errors):
    results = read(f'{top}\n[[claim]]\nstatement = "n^2 >= n"\n{own}\n[[claim]]\nstatement = "m^2 >= m"')
    assert [result.verdict == "error" for result in results] == errors


def test_a_command_line_declares_for_any_of_its_statements():
    assert [r.verdict for r in read_statements(["x > 0", "n > 0"], {"integers": ["n"]})] == ["unknown"] * 2
    assert "never uses" in read_statements(["x > 0"], {"integers": ["n"]})[0].reason
