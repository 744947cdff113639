import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from proofs_checks import replay
from proofs_checks.checking import certificates
from proofs_checks.checking.claims import check_all

CLAIMS = """
[[claim]]
id = "true"
statement = "0 <= (x - 1)**2 < (x - 1)**2 + y"
assume = ["y > 0"]

[[claim]]
id = "../False <b>[red]\\u001b[2J"
statement = "x**2 > 0"
expect = "refuted"

[[claim]]
id = "empty"
statement = "x == 5"
assume = ["x > 1", "x < 0"]
expect = "vacuous"
"""
VERDICTS = ["proved", "refuted", "vacuous"]


@pytest.fixture
def saved(hsgd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.toml").write_text(CLAIMS)
    outcome = hsgd("check", "a.toml", "--save", "saved", "--json")
    assert (outcome.status, [claim["verdict"] for claim in outcome.json["claims"]]) == (0, VERDICTS)
    return outcome.json["claims"]


def test_json_has_the_fields_that_apply(saved):
    proved, refuted, _ = saved
    assert (proved["trusts"], proved["expect"], proved["source"]) == ([], "proved", "a.toml:2")
    assert [(link["statement"], link["verdict"]) for link in proved["links"]] == [
        ("0 <= (x - 1)**2", "proved"),
        ("(x - 1)**2 < (x - 1)**2 + y", "proved"),
    ]
    assert (refuted["witness"], refuted["left"], refuted["right"]) == ({"x": "0"}, "0", "0")
    assert "witness" not in proved
    assert "trusts" not in refuted


def test_replay_gives_the_same_results(hsgd, saved):
    outcome = hsgd("replay", "a.toml", "saved", "--json")
    searched = [{key: claim[key] for key in claim.keys() - {"seconds", "hint"}} for claim in saved]
    assert (outcome.status, outcome.json["claims"]) == (0, searched)
    assert (sorted(os.listdir()), len(os.listdir("saved"))) == (["a.toml", "saved"], 3)


def test_replay_needs_no_z3_and_no_assert_statements(saved):
    Path("blocked").mkdir()
    Path("blocked/z3.py").write_text("raise ImportError")
    command = [
        sys.executable,
        "-O",
        "-c",
        "from hsgd_cli.main import main; main()",
        "replay",
        "a.toml",
        "saved",
    ]
    run = subprocess.run(command, env={**os.environ, "PYTHONPATH": "blocked"}, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")


def test_a_bad_certificate_gives_unknown(hsgd, saved):
    path = Path("saved/true.json")
    text = path.read_text()
    forged = json.loads(Path("saved/empty.json").read_text()) | {"claim": json.loads(text)["claim"]}
    forged["links"] *= 2
    del forged["sha256"]
    for content, reason in [
        (text[: len(text) // 2], "not complete JSON"),
        ("[" * 100_000, "not complete JSON"),
        ("[]", "not a certificate"),
        (text.replace('"version": 2', '"version": 3', 1), "version 3"),
        (text.replace('"example": {', '"example": {"z": "1", ', 1), "altered"),
        (Path("saved/empty.json").read_text(), "another claim"),
        (json.dumps(forged | {"sha256": certificates._digest(forged)}), "rejected"),
    ]:
        path.write_text(content)
        first, *others = replay("a.toml", "saved")
        assert [result.verdict for result in (first, *others)] == ["unknown", *VERDICTS[1:]]
        assert reason in first.reason
    path.unlink()
    outcome = hsgd("replay", "a.toml", "saved", "--json")
    assert (outcome.status, outcome.json["claims"][0]["reason"]) == (
        1,
        "the certificate true.json is missing",
    )


def test_saving_replaces_no_file_but_a_certificate_of_the_same_claim(hsgd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.json").write_text('{"mine": true}')
    for name, claim_id, statement in (("a", "config", "1 > 0"), ("b", "", "2 > 0"), ("c", "", "3 > 0")):
        Path(f"{name}.toml").write_text(f'[[claim]]\nid = "{claim_id}"\nstatement = "{statement}"')
    for files in (["a.toml"], ["b.toml"], ["c.toml"], ["a.toml", "c.toml", "b.toml"]):
        assert hsgd("check", *files, "--save", ".").status == 0
    assert Path("config.json").read_text() == '{"mine": true}'
    assert len(list(Path().glob("*.json"))) == 4
    assert [replay(f"{name}.toml", ".")[0].verdict for name in "abc"] == ["proved"] * 3


def test_ctrl_c_keeps_the_claims_that_were_finished(hsgd, tmp_path, monkeypatch):
    def interrupted(pendings, timeout, on_done, best):
        check_all(pendings[:1], timeout, on_done)
        raise KeyboardInterrupt

    monkeypatch.setattr("proofs_checks.checking.claims.check_all", interrupted)
    outcome = hsgd("check", "-e", "1 > 0", "-e", "2 > 0", "--save", tmp_path, "--json")
    assert outcome.status == 130
    assert [claim["verdict"] for claim in outcome.json["claims"]] == ["proved", "unknown"]
    assert os.listdir(tmp_path) == ["claim-1.json"]


def test_each_id_has_a_safe_file_name_of_its_own():
    ids = [
        "a",
        "A",
        "a/b",
        "a-b",
        "a b",
        "..",
        "../a",
        ".a",
        "con",
        "nul.txt",
        "η",
        "ζ",
        "x" * 999,
        "x" * 998,
    ]
    names = [certificates.file_name(claim_id) for claim_id in ids]
    assert len({name.lower() for name in names}) == len(ids)
    assert all(name.isascii() and len(name) < 100 and name == Path(name).name for name in names)
    assert not any(name.split(".")[0] in ("", "con", "nul") for name in names)


def test_the_listing_keeps_an_id_as_text_and_shows_proofs(hsgd, saved):
    out = hsgd("replay", "a.toml", "saved", "--proof").out
    assert r"../False <b>[red]\x1b[2J" in out
    assert "proof of 0 <= (x - 1)**2:" in out
    assert out.endswith("1 proved, 1 refuted, 1 vacuous; all as expected\n")


@pytest.mark.parametrize(
    ("words", "status", "verdicts"),
    [
        (["-e", "-x <= x", "-a", "x >= 0"], 0, ["proved"]),
        (["-e", "n >= 1", "-a", "n > 0"], 1, ["refuted"]),
        (["-e", "n >= 1", "-a", "n > 0", "--integers", "m,n"], 0, ["proved"]),
        (["-e", "1/2x > 0", "-e", "1 > 0", "-e", "1 < 0"], 2, ["error", "proved", "refuted"]),
    ],
)
def test_exit_status(hsgd, words, status, verdicts):
    outcome = hsgd("check", *words, "--json")
    assert (outcome.status, [claim["verdict"] for claim in outcome.json["claims"]]) == (status, verdicts)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check"], "nothing to check"),
        (["check", "b.toml"], "cannot read b.toml"),
        (["check", "."], "cannot read ."),
        (["check", "a.toml", "-a", "x > 0"], "belong to -e"),
        (["check", "a.toml", "--timeout", "0"], "timeout = 0"),
        (["check", "a.toml", "--save", "a.toml"], "cannot make the folder"),
        (["check", "a.toml", "--save", "/proc"], "cannot write"),
        (["replay", "a.toml", "nowhere"], "not a folder"),
    ],
)
def test_bad_input_gets_one_message(hsgd, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    Path("a.toml").write_text(CLAIMS)
    outcome = hsgd(*words)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
