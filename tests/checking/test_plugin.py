import subprocess
import sys


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_each_claim_is_a_test(tmp_path):
    claims = {"holds": "x**2 >= 0", "fails": "x**2 > 0", "malformed": "1/2x > 0"}
    text = "".join(f'[[claim]]\nid = "{name}"\nstatement = "{claim}"\n' for name, claim in claims.items())
    (tmp_path / "paper.claims.toml").write_text(text)
    (tmp_path / "broken.claims.toml").write_text("\nstatement = ")
    (tmp_path / "other.toml").write_text("not read")
    out = run_pytest(tmp_path, "--continue-on-collection-errors")
    assert "2 failed, 1 passed, 1 error" in out
    assert "FAILED paper.claims.toml::fails" in out
    assert "at x = 0" in out
    assert "broken.claims.toml:2: not valid TOML" in out
    assert "Traceback" not in out


def test_other_runs_load_nothing_but_the_plugin(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import sys\n"
        "def test():\n"
        "    ours = [name for name in sys.modules if name.startswith(('proofs_checks.', 'flint'))]\n"
        "    assert ours == ['proofs_checks.pytest_plugin']\n"
    )
    assert "1 passed" in run_pytest(tmp_path)
