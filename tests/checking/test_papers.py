"""`hsgd check paper.tex`."""

import json
from pathlib import Path

import pytest

PAPER = r"""Let $a>0$ be small (<b>).
\begin{lemma} $a + 1 > 0$. \end{lemma}
\begin{proof}
\[ a + 1 > 2
   > 0 \]
Let $c := \int_0^a 1$. Then \[ c \ge a, \quad a = \lim_n a. \]
\end{proof}
"""


@pytest.fixture(autouse=True)
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.tex").write_text(PAPER)


def verdicts(outcome):
    return [(entry["line"], entry["verdict"]) for entry in json.loads(outcome.out)["claims"]]


def test_a_slip_is_suspect_until_the_context_is_complete(hsgd):
    outcome = hsgd("check", "a.tex", "--json", "--timeout", "2", "--html", "a.html")
    assert outcome.status == 1
    assert verdicts(outcome) == [(2, "proved"), (4, "suspect"), (5, "proved"), (6, "unknown"), (6, "unread")]
    assert "small" in json.loads(outcome.out)["claims"][1]["reason"]
    page = Path("a.html").read_text()
    assert "<math" in page and "data:font/woff" in page and "(<b>" not in page

    assert hsgd("check", "a.tex", "--draft", "a.proof").status == 0
    assert hsgd("check", "a.tex", "--draft", "a.proof").status == 2
    Path("a.proof").write_text(Path("a.proof").read_text().replace("# Nothing", "Nothing"))
    lines = hsgd("check", "a.tex", "--context", "a.proof", "--brief").out.splitlines()
    assert [line.split(": ")[:2] for line in lines] == [
        ["a.tex:4", "refuted"],
        ["a.tex:6", "unknown"],
        ["a.tex:6", "unread"],
    ]


def test_a_finding_has_its_repair_only_if_that_is_proved(hsgd):
    Path("a.tex").write_text(
        r"""Let $f$ be $L$-smooth and $L>0$.
        \begin{lemma} $\|\nabla f(x) - \nabla f(y)\|^2 \le L \|x-y\|^2$. \end{lemma}
        \begin{lemma} $f(x) \le f(y)$. \end{lemma}"""
    )
    for _ in ("searched", "from the cache"):
        repaired, hopeless = json.loads(hsgd("check", "a.tex", "--json").out)["claims"]
        assert repaired["hint"].endswith("<= L**2*|x - y|**2")
        assert (hopeless["verdict"], hopeless.get("hint")) == (repaired["verdict"], None)


def test_past_unknown_words_only_a_link_with_a_repair_is_accused(hsgd):
    Path("a.tex").write_text(
        r"""Let $f$ be $L$-smooth and well behaved. Let $\eta>0$ be tame.
        \begin{lemma} $\|\nabla f(x) - \nabla f(y)\|^2 \le L \|x-y\|^2$. \end{lemma}
        \begin{lemma} $f(x) \ge 0$. \end{lemma}
        \begin{lemma} $\eta^2 f(x)^2 \le f(x)^2 \eta$. \end{lemma}"""
    )
    expected = [(2, "suspect"), (3, "unknown"), (4, "unknown")]
    assert verdicts(hsgd("check", "a.tex", "--json", "--timeout", "4", "--save", "kept")) == expected
    assert verdicts(hsgd("replay", "a.tex", "kept", "--json")) == expected
    text = hsgd("check", "a.tex", "--timeout", "3").out
    assert (
        text.index("a.tex:2: suspect") < text.index("fail as they were read") < text.index("a.tex:3: unknown")
    )


def test_a_cached_counterexample_gets_its_repair_after_an_edit(hsgd):
    lemma = r"Let $a>0$ be tame. \begin{lemma} $(a+1)^2 \le a^2+1$. \end{lemma}"
    for opening, verdict in ((r"Assume $a<\int_0^1 1$. ", "unknown"), ("", "suspect")):
        Path("a.tex").write_text(opening + lemma)
        assert verdicts(hsgd("check", "a.tex", "--json")) == [(1, verdict)]


def test_what_rests_on_a_likely_hypothesis_only_follows(hsgd):
    Path("a.tex").write_text(
        r"""Let $a>0$. Optimists assume $a\le b$.
        \begin{lemma} $b > 0$. \end{lemma}
        \begin{lemma} $a + b^2 > 0$. \end{lemma}"""
    )
    resting, free = json.loads(hsgd("check", "a.tex", "--json").out)["claims"]
    assert (resting["verdict"], resting["needs"], free["verdict"]) == ("follows", ["line-1#2"], "proved")
    assert "line 1 seems to assume a <= b" in hsgd("check", "a.tex").out


def test_a_step_under_a_case_that_may_be_over_only_follows(hsgd):
    proof = "Suppose $a>1$. Then $$a>0$$\n\nAs for the rest, $$a>1/2$$"
    Path("a.tex").write_text(
        rf"\begin{{lemma}} $a^2\ge0$ \end{{lemma}} \begin{{proof}} {proof} \end{{proof}}"
    )
    *others, last = json.loads(hsgd("check", "a.tex", "--json").out)["claims"]
    assert [each["verdict"] for each in others] == ["proved", "proved"]
    assert (last["verdict"], last["needs"]) == ("follows", ["a > 1 of line 1"])


def test_the_reading_comes_first_and_then_the_findings(hsgd):
    text = hsgd("check", "a.tex").out
    places = [
        text.index(words)
        for words in ("assumes a > 0", "only for its formulas", "a.tex:4: suspect", "a.tex:2: proved")
    ]
    assert places == sorted(places)
