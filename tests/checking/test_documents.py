"""Proof documents through the command, the cache, certificates and the plugin."""

import json
import os
from pathlib import Path

import pytest

from proofs_checks import check_file
from proofs_checks.checking.settling import Settling

pytest_plugins = ["pytester"]

TEXT = """Assume 0 < c <= 1.
Lemma (mild). c^2 <= 1/2 + c.
Theorem (bold). c^2 <= 1/2.
Proof.
c^2 <= c/2
  <= 1/2
QED
"""
VERDICTS = {2: "proved", 3: "refuted", 5: "refuted", 6: "proved"}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HSGD_CACHE", str(tmp_path / "cache"))
    Path("a.proof").write_text(TEXT)
    return Path("a.proof")


@pytest.fixture
def searched(monkeypatch):
    """The lines for which a search was started."""
    lines, search = [], Settling._search

    def recorded(self, effort, job):
        lines.extend(step.span.line for step in job)
        search(self, effort, job)

    monkeypatch.setattr(Settling, "_search", recorded)
    return lines


def verdicts(results):
    return {result.line: result.verdict for result in results}


def test_each_line_gets_a_verdict_which_replays(hsgd, path):
    Path("a.proof.json").write_text("mine")
    outcome = hsgd("check", path, "--json", "--save", ".", "--html", "a.html")
    claims = outcome.json["claims"]
    assert (outcome.status, {claim["line"]: claim["verdict"] for claim in claims}) == (1, VERDICTS)
    assert [claim["kind"] for claim in claims] == ["result", "result", "step", "step"]
    assert Path("a.proof.json").read_text() == "mine" and "bold" in Path("a.html").read_text()
    listing = hsgd("replay", path, ".").out.splitlines()
    assert {
        int(line.split()[1]): line.split()[0] for line in listing if line[:7] in ("proved ", "refuted")
    } == VERDICTS
    path.write_text(TEXT.replace("1/2 + c.", "c/2."))
    assert hsgd("replay", path, ".", "--json").json["claims"][0]["verdict"] != "proved"


def test_an_edit_costs_only_its_own_line(path, searched):
    check_file(path)
    searched.clear()
    assert (verdicts(check_file(path)), searched) == (VERDICTS, [])
    path.write_text(TEXT.replace("<= 1/2\n", "<= exp(c)\n"))
    assert verdicts(check_file(path)) == VERDICTS and set(searched) == {6}


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("c <= 1/2", "c^2 <= 1/4", "follows"),
        ("c > 2", "d <= c", "refuted"),
        ("a_t^2 < 0 for t >= 0", "a_t <= a_0 for t >= 0", "refuted"),
    ],
)
def test_a_slip_that_contradicts_the_assumptions_hides_no_second_one(path, first, second, verdict):
    path.write_text(f"Assume 0 < c <= 1\n{first}\n{second}")
    assert verdicts(check_file(path)) == {2: "refuted", 3: verdict}


def test_the_cache_is_never_believed(path):
    check_file(path)
    (file,) = Path("cache").iterdir()
    store = json.loads(file.read_text())
    entries = {entry["name"]: entry for entry in store["steps"].values()}
    entries["bold"].pop("witness")
    entries["bold"] |= {key: entries["mild"][key] for key in ("proof", "example")}
    file.write_text(json.dumps(store))
    assert verdicts(check_file(path)) == VERDICTS
    file.write_text("{")
    assert verdicts(check_file(path)) == VERDICTS


def test_a_line_that_rests_on_a_slip_only_follows(path):
    path.write_text("Assume x > 0.\n(slip) x <= 1\n2*x <= 2\n")
    slip, later = check_file(path)
    assert (slip.verdict, later.verdict, later.needs) == ("refuted", "follows", ("slip",))


def test_a_line_that_cannot_be_read_costs_only_itself(hsgd, path):
    path.write_text("x^2 >= 0\nx <= 2 +* 3\n")
    outcome = hsgd("check", path, "--json")
    good, bad = outcome.json["claims"]
    assert (outcome.status, good["verdict"], bad["verdict"]) == (2, "proved", "error")
    assert "line 2, column 9" in bad["reason"]


def test_watching_checks_again_after_a_change(hsgd, path, monkeypatch):
    def changes(*folders, watch_filter):
        path.write_text("1 > 2\n")
        assert watch_filter(None, os.path.abspath(path)) and not watch_filter(None, os.path.abspath("other"))
        yield
        raise KeyboardInterrupt

    path.write_text("2 > 1\n")
    monkeypatch.setattr("watchfiles.watch", changes)
    outcome = hsgd("check", path, "--watch")
    assert outcome.status == 130 and outcome.out.index("1 proved") < outcome.out.index("1 refuted")


def test_pytest_has_a_test_for_each_line(pytester):
    pytester.makefile(".proof", a=TEXT)
    pytester.runpytest_inprocess().assert_outcomes(passed=2, failed=2)
