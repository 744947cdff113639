"""A paper is read as its authors meant it. What is not read is named, and never becomes a hypothesis."""

import pytest

from proofs_checks.language.papers import draft_context, read_paper
from tests.language.small_papers import assumed, result, shown

SGD = r"""\documentclass{article}
\usepackage{notation}
\newtheorem{asm}{Assumption}\newtheorem{thm}{Theorem}
\begin{document}
\begin{abstract} We let $\eta > 5$. \end{abstract}
\begin{asm} The objective $f\colon\R^d\to\R$ is $L$-smooth and convex, with $L>0$. \end{asm}
For $k = 0, 1, \dots$ the method is $\xn = x^k - \gamma g^k$.
\begin{asm} For all $k \ge 0$, \[ \CE{g^k} = \nabla f(x^k). \] \end{asm}
\begin{thm}\label{thm:a}
Let $0<\gamma\le \frac1L$. Then for every $k$, \[ \CE{f(\xn)} \le f(x^k) + \delta, \]
where $\delta := \tfrac{L}{2}\gamma^2$.
\end{thm}
\begin{proof}
\be f(\xn) &\le& f(x^k) - \gamma \nabla f(x^k)^T g^k + \\
   && + \delta\nrm*{g^k}^2 \le \nonumber \\ % a comment
   &\overset{(a)}{\le}& \int_0^1 s\,ds \\
   &=& \frac12 \ee
\end{proof}
\end{document}
"""
NOTATION = r"""\def\R{\mathbb R} \def\xn{x^{k+1}} \let\EE\mathbb \DeclarePairedDelimiter\nrm\lVert\rVert
\newcommand{\CE}[2][k-1]{\EE{E}\left[#2 \,\middle|\, \mathcal{F}_{#1}\right]}
\def\be{\begin{eqnarray}} \def\ee{\end{eqnarray}}
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / "notation.sty").write_text(NOTATION)

    def read(text, context=None):
        (tmp_path / "a.tex").write_bytes(text.encode())
        (tmp_path / "a.proof").write_text(context or "")
        return read_paper(tmp_path / "a.tex", context and tmp_path / "a.proof")

    return read


def test_reads_a_paper(read):
    document = read(SGD)
    step, result = document.goals
    assert shown(document.goals) == [
        "forall k: k >= 0 => f(x_{k+1}) <= f(x_k) - gamma*<∇f(x_k), g_k> + delta*|g_k|**2",
        "forall k: k >= 0 => E_k[f(x_{k+1})] <= f(x_k) + delta",
    ]
    assert (step.span.line, result.span.line, result.name) == (14, 10, "thm-a")
    assert [each for each in assumed(result) if "!" not in each] == [
        "L > 0",
        "forall k: k >= 0 => x_{k+1} == x_k - gamma*g_k",
        "forall k: k >= 0 => E_k[g_k] == ∇f(x_k)",
        "0 < gamma <= 1/L",
    ]
    assert {"smooth!", "convex!"} <= set(assumed(result))
    assert [(fault.span.line, fault.is_unread, fault.message) for fault in document.faults] == [
        (line, True, "integrals are not read") for line in (16, 17)
    ]
    assert shown(read("\ufeff" + SGD.replace("\n", "\r\n").replace("  ", "\t")).goals) == shown(
        document.goals
    )


def test_a_draft_says_what_was_read_and_a_context_wins(read, tmp_path):
    alone = read(SGD).goals[-1]
    draft = draft_context(tmp_path / "a.tex")
    again = read(SGD, draft.replace("# Nothing else", "Nothing else"))
    assert set(assumed(again.goals[-1])) == set(assumed(alone))
    assert not again.goals[-1].unread and all(fault.is_unread for fault in again.faults)
    assert "x_k - 2*g_k" in str(
        assumed(read(SGD, "For k >= 0:\n Draw g_k\n Let x_{k+1} = x_k - 2*g_k").goals[0])
    )


@pytest.mark.parametrize(
    ("text", "hypotheses", "claims"),
    [
        (result("If $a>0$, then $a^2>0$."), ["a > 0"], ["a**2 > 0"]),
        (
            result(r"Let $H\ge2$. Then $\sum_{t=1}^H t>1$.", proof="$$H>1$$"),
            ["H >= 2"],
            ["H > 1", "sum(t, t, 1, H) > 1"],
        ),
        (result("Should $a$ obey $a>0$, it has $a^2>0$."), ["a > 0"], ["a**2 > 0"]),
        (result(r"We have $a\le b$. Moreover, $b \le c$."), [], ["a <= b", "b <= c"]),
        (
            result(r"For $a,b>0$ it holds that $$a+b>0.$$"),
            [],
            ["forall a: forall b: a > 0 and b > 0 => a + b > 0"],
        ),
        (result(r"\[ a \le 1 \] whenever $a^2\le 1$."), ["a**2 <= 1"], ["a <= 1"]),
        (result(r"With $h = 1/L$ and $L\geq1$ the method satisfies \[ h \le 1. \]"), ["L >= 1"], ["h <= 1"]),
        (
            result(r"Let $a>0$. Then $a>-1$. Moreover, if $a>2$, then $a>1$."),
            ["a > 0"],
            ["a > -1", "a > 2 => a > 1"],
        ),
        (
            result(r"Let $c$ be a positive constant. Then $$c>0, \quad c^2>0.$$"),
            ["c > 0"],
            ["c > 0", "c**2 > 0"],
        ),
        (result(r"For all $T\ge1$, $$\eta T>0.$$", r"Let $\eta := 1/T$."), ["T >= 1"], ["eta*T > 0"]),
        (
            result(r"$$f(x^\star)\le 1$$", r"Let $x^\star\in\arg\min_x f(x)$."),
            ["forall y': f(x_star) <= f(y')"],
            ["f(x_star) <= 1"],
        ),
        (
            result(r"Let $a_1,\dots,a_n \ge 0$. Then $$a_n\ge0$$"),
            ["n >= 1", "forall i: 1 <= i <= n => a_i >= 0"],
            ["a_n >= 0"],
        ),
        (
            result("$$b>0$$", r"$$x_{t+1} = 2x_t, \quad t=1,2,\ldots,$$"),
            ["forall t: t >= 1 => x_{t+1} == 2*x_t"],
            ["b > 0"],
        ),
        (
            result("$$a>0$$", r"We assume: \begin{itemize}\item $a>1$. \end{itemize} And $a>2$."),
            ["a > 1"],
            ["a > 0"],
        ),
        (
            result(
                "$$b>0$$",
                r"\begin{algorithm}\For{$n=0,\dots,3$}\State $w^{(n+1)} \gets 2w^{(n)}$\end{algorithm}",
            ),
            ["forall n: 0 <= n <= 3 => w_{n+1} == 2*w_n"],
            ["b > 0"],
        ),
        (
            result("$$a>0$$")
            + r"\textbf{Proof.} Let $s>0$. Then $$s>-1.$$ Taking $s=2$, $$s>1.$$ $\Box$"
            + result("$$s>0$$"),
            [],
            ["forall s: s > 0 => s > -1", "forall s: s > 0 and s == 2 => s > 1", "a > 0", "s > 0"],
        ),
        (
            result(r"Let $f$ be $M$-Lipschitz. Then $$1/M > 0$$"),
            ["M > 0", "Lipschitz!", "Lipschitz!"],
            ["1/M > 0"],
        ),
        # None of these is a hypothesis.
        (result("Suppose that $a>1$ or $a>2$. Then $$a>0$$"), [], ["a > 0"]),
        (result("$$b>0$$", r"Assume that $a_t>0$ for some $t\ge1$."), [], ["b > 0"]),
        (
            result("$$b>0$$", r"\begin{algorithm}\If{$b>0$}\State $w_{t+1} = w_t$\end{algorithm}"),
            [],
            ["b > 0"],
        ),
        (
            result("$$a>0$$", r"We will show that $a>0$. If $a>1$, we are done. Let us prove that $a>2$."),
            [],
            ["a > 0"],
        ),
        (result("$$a>0$$", r"Our method satisfies $\|x_t\|\le a$. Their step has $a>1$."), [], ["a > 0"]),
        (
            result("$$f(x)>0$$", r"Assume that $f$ is not convex. \begin{remark}Let $x>0$.\end{remark}"),
            [],
            ["f(x) > 0"],
        ),
        (result("$$a>0$$", proof="Assume $a>0$."), [], ["a > 0"]),
        (result("$$a>0$$", proof=r"Take $a := 1$."), [], ["a > 0"]),
        (result("Let $a>1$. Then $a>0$.") + result("$$a>0$$"), [], ["a > 0", "a > 0"]),
        (
            result(r"\label{l}Let $a>1$. Then $a>0$.")
            + result(r"Under the hypotheses of Lemma~\ref{l}, $$a>1/2$$"),
            ["a > 1"],
            ["a > 0", "a > 1/2"],
        ),
        (
            r"\begin{assumption}\label{p}$a>0$\end{assumption}\begin{assumption}\label{q}$a>5$\end{assumption}"
            + result(r"Under Assumption~\ref{p}, $$a>1$$"),
            ["a > 0"],
            ["a > 1"],
        ),
        (
            result(
                "$$|a|\\ge a$$",
                proof=r"If $a\ge0$, then $$|a|=a.$$ Otherwise $$|a|>a.$$ In both cases $$|a|+1>a.$$",
            ),
            [],
            ["a >= 0 => |a| == a", "a < 0 => |a| > a", "|a| + 1 > a", "|a| >= a"],
        ),
        (result("$$b>0$$", proof=r"Then $$c = 2b,$$ and $$c>b.$$"), [], ["c > b", "b > 0"]),
        (
            result(r"$$a_t\le b \text{ for } t = 1,\ldots,T$$"),
            [],
            ["forall t: 1 <= t <= T => a_t <= b"],
        ),
    ],
)
def test_tells_hypotheses_from_claims(read, text, hypotheses, claims):
    document = read(text)
    assert (assumed(document.goals[-1]), shown(document.goals), document.faults) == (hypotheses, claims, ())


@pytest.mark.parametrize(
    ("before", "doubt"),
    [
        ("Let $a>-1$.", None),
        ("Let $a>-1$ be large.", "large"),
        ("Assume that all numbers are prime.", "prime"),
        (r"\begin{remark}From now on $a>1$.\end{remark}", "now on"),
        (r"Suppose that $\int_0^b 1 > 0$.", "int"),
        (r"Let $n \in \mathbb{N}$.", "starting at 1"),
        (r"\input{missing}", "no file"),
        ("Let $a>-1$ be large.\n% hsgd: Nothing else is assumed\n", None),
    ],
)
def test_a_sentence_that_was_not_read_is_a_doubt(read, before, doubt):
    (goal,) = read(result("$$a>0$$", before)).goals
    assert [doubt in each.text for each in goal.unread] == ([True] if doubt else [])


@pytest.mark.parametrize(
    "statement",
    [
        "Let $x>0$. Then $x^2>x$, with equality if $x=1$.",
        "Let $x>0$ (for example, $x=2$). Then $x^2>x$.",
        "Let $x>0$, not necessarily with $x>1$. Then $x^2>x$.",
        "Let $x>0$, so that $x>1$. Then $x^2>x$.",
        "Let $x>0$. Then $x^2>x$ only if $x>1$.",
        "Let $x>0$. Suppose $y>1$ whenever $x>1$. Then $y>1$.",
        "Let $x>0$. Suppose that if $x>1$ then $y>1$. Then $y>1$.",
        "Let $x>0$, and $a_t<1$ for all large $t$. Then $a_1<1$.",
        "Let $x>0$, and $X<1$ in expectation. Then $X<1$.",
        "Let $x>0$. Let $f$ be convex or $L$-smooth. Then $f(y)>0$.",
        "Let $x>0$. Let $f$ be locally convex. Then $f(y)>0$.",
        "Let $x>0$. Let $f$ be the sum of a convex function and another. Then $f(y)>0$.",
        "Let $x>0$. If $x>1$ then $x^2>x$. Otherwise $x^2>x$.",
        r"Let $x>0$ and $y\in\{z : z^2=z\}$. Then $y^2=y$.",
        r"Let $x>0$ and $n\in\mathbb{Z}_{<0}$. Then $n>0$.",
        r"Let $x>0$. Then $$x>1 \implies x^2>x.$$",
        r"Let $x>0$. Then $$x^2>x \quad (x>1)$$",
        "[The case $x>1$] Let $x>0$. Then $x^2>x$.",
        "Let $x>0$. Then $$x<Cx$$ where $C$ is a constant.",
        r"Let $x>0$. Then $$x^2>x, \quad x>1.$$",
        r"Let $x>0$. Then $$x^2>x \quad \text{up to constants}$$",
        r"Let $x>0$. Then $$\prod_{t=1}^3 (1-a_t) x < x.$$",
    ],
)
def test_words_that_change_a_formula_give_a_doubt_and_no_hypothesis(read, statement):
    goals = read(result(statement)).goals
    assert goals and all(assumed(goal) == ["x > 0"] and goal.unread for goal in goals)


@pytest.mark.parametrize(
    ("statement", "claims"),
    [
        ("If $x>1$ then $y>0$. If $x<1$ then $z>0$.", ["x > 1 => y > 0", "x < 1 => z > 0"]),
        ("(i) If $x>1$, $y>0$. (ii) $z>0$.", ["x > 1 => y > 0", "z > 0"]),
        ("If $x>1$ then $y>0$. Similarly, if $x<1$ then $z>0$.", ["x > 1 => y > 0", "x < 1 => z > 0"]),
        ("If $x=1$ then $y>0$. With $x=2$, we get $z>0$.", ["x == 1 => y > 0", "x == 2 => z > 0"]),
        (
            "(i) Suppose $x>1$. Then $y>0$. (ii) Suppose $w<1$. Then $z>0$.",
            ["x > 1 => y > 0", "w < 1 => z > 0"],
        ),
        ("We have $y>0$. Now suppose $x>1$. Then $z>0$.", ["y > 0", "x > 1 => z > 0"]),
    ],
)
def test_a_condition_holds_for_its_own_conclusion_and_is_a_doubt_in_the_proof(read, statement, claims):
    step, *goals = read(result(statement, proof="$$x^2>1$$")).goals
    assert (shown(goals), assumed(goals[0]), bool(step.unread)) == (claims, [], True)


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        ("Let $f$ be convex.", "Let $f$ be nonconvex. Then $$f(x)>0$$"),
        (r"Let $f$ be convex. \section{The nonconvex case}", "$$f(x)>0$$"),
        ("Let $f$ be convex. In this section $f$ is no longer convex.", "$$f(x)>0$$"),
        ("Let $f$ be convex.", "Let $f$ be any function. Then $$f(x)>0$$"),
        (r"\begin{assumption}\label{a} $b<1$ \end{assumption} We now drop Assumption \ref{a}.", "$$b>b^2$$"),
        ("Let $b<1$.", "For any $b>0$, $$b>b^2$$"),
        ("Let $b<1$. Now let $b>1$.", "$$b>b^2$$"),
    ],
)
def test_a_hypothesis_that_is_given_up_is_no_longer_sure(read, before, statement):
    assert {"convex!", "b < 1"}.isdisjoint(assumed(read(result(statement, before)).goals[-1]))


@pytest.mark.parametrize(
    "statement",
    [
        "We run it and find $$a>5$$ In particular, if $b>1$, then $$a>4$$",
        r"Under Assumption 1, $a>5$. If in addition $b>1$, then $a>4$.",
    ],
)
def test_a_first_conclusion_is_not_assumed_for_a_second(read, statement):
    goals = read(result(statement)).goals
    assert (shown(goals), assumed(goals[-1])) == (["a > 5", "b > 1 => a > 4"], [])


@pytest.mark.parametrize(
    ("text", "opening", "leans"),
    [
        ("", "", False),
        ("We now replace the gradient by an estimate.", "", True),
        ("The start $x_0$ is random.", "", True),
        ("The vectors $x_0, v_0$ are not random.", "", False),
        (r"\begin{algorithm}\For{$s\ge0$}\For{$t\ge0$}\State $y_{s+1}=x_5$\end{algorithm}", "", True),
        ("", "Let $(x_t)$ be any sequence. Then", True),
        (r"\begin{algorithm}\label{b} \State Draw $g_t$ \end{algorithm}", r"For Algorithm \ref{a},", True),
    ],
)
def test_a_result_leans_on_an_update_rule_that_may_be_of_another_method(read, text, opening, leans):
    method = r"\begin{algorithm}\label{a} \State $x_{t+1}=x_t-\nabla f(x_t)$ \end{algorithm}"
    assert bool(read(result(f"{opening} $$f(x_t)<1$$", method + text)).goals[-1].leans_on) == leans


@pytest.mark.parametrize(
    ("before", "claim", "reading"),
    [
        (r"Let $x^{k+1}=x^k-g^k$ and $\Psi^k=f(x^k)$.", r"\Psi^0=1", "Psi_0 == 1"),
        (
            r"Let $\mathcal F_t=\sigma(g_0,\dots,g_t)$ and"
            r" $\mathbb E_t[\cdot]=\mathbb E[\cdot\mid\mathcal F_t]$."
            r" Assume $\mathbb E[g_t\mid\mathcal F_{t-1}]=0$ for $t\ge1$.",
            r"\mathbb E_t[g_t]=0",
            "forall t: t >= 1 => E_{t+1}[g_t] == 0",
        ),
    ],
)
def test_a_notation_is_read_as_the_paper_defines_it(read, before, claim, reading):
    assert shown(read(result(f"$${claim}$$", before)).goals) == [reading]


def test_a_corollary_is_not_accused_without_the_hypotheses_of_its_theorem(read):
    text = result("Let $a=1/2$. Then $$a<1$$") + r"\begin{corollary} $$a<2$$ \end{corollary}"
    assert [any(each.kind == "definition" for each in goal.unread) for goal in read(text).goals] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    "before",
    [
        r"\newif\ifLong \Longtrue \ifLong Let $a>0$. \else Let $b>0$. \fi",
        r"\iffalse \iftrue Let $c>0$. \else \fi Let $b>0$. \else Let $a>0$. \fi \if0 Let $b>0$. \fi",
        r"\sout{Let $b>0$.} \replaced{Let $a>0$.}{Let $c>0$.}",
        r"\excludecomment{old} \begin{old} Let $b>0$. \end{old} Let $a>0$.",
        r"\def\s{a} \begin{remark} \def\s{b} \end{remark} Let $\s>0$.",
        r"\begin{algorithm} \Require $a>0$ \Ensure $b>0$ \Repeat \Until{$c>0$} \end{algorithm}",
    ],
)
def test_only_what_is_printed_and_laid_down_is_assumed(read, before):
    assert assumed(read(result("$$a+b+c>0$$", before)).goals[-1]) == ["a > 0"]


@pytest.mark.parametrize(
    ("display", "claims"),
    [
        (r"a &\le b & c &\le d", ["a <= b", "c <= d"]),
        (r"a \le b \qquad -(c+d+c+d) \le d", ["a <= b", "-(c + d + c + d) <= d"]),
        (r"\mathbb{E} XY \le \mathbb{E}(X)^2", ["E[X*Y] <= E[X]**2"]),
    ],
)
def test_a_term_reaches_as_far_as_a_reader_sees_it(read, display, claims):
    statement = rf"Let $X$, $Y$ be random variables. Then \begin{{align}} {display} \end{{align}}"
    assert shown(read(result(statement)).goals) == claims


def test_an_adaptive_step_size_is_random(read):
    before = r"Let $g_t$ be random for $t\ge0$. The step $\eta_t$ may depend on $g_t$."
    reading = " ".join(read(result(r"$$\mathbb{E}_t[\eta_t g_t]=0$$", before)).reading)
    assert "g_t, eta_t: random" in reading


def test_each_name_that_is_called_random_is_drawn(read):
    document = read(result(r"Let $X$, $Y$ be random variables. Then $\mathbb{E}[XY]=X\mathbb{E}[Y]$."))
    assert "X, Y: random real, drawn once" in document.reading


def test_what_stands_in_a_mean_is_never_taken_for_a_constant(read):
    for claim in (r"\mathbb{E}[X^2] = (\mathbb{E} X)^2", r"\mathbb{E}[\delta_1] \le \sum_{t=1}^3 \delta_t"):
        assert "random" in " ".join(read(result(f"$${claim}$$")).reading)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\\def\\a{\\a\\a}\n" + result("$$\\a>0$$"), 2, "recursive"),
        ("\\def\\a{\\b}\\def\\b{x\\a}\n\n$\\a$", 3, "recursive"),
        ("\n" + result("$$\\frac{a}{b>0$$"), 2, "partner"),
        ("\n\\emph{a\n\n", 2, "never closed"),
        ("\n" + result("$a>0") + "\n\n", 2, "no formula"),
        ("\\input{missing}", 1, "no file"),
        ("\\input{../outside}", 1, "outside the folder"),
        ("\\input{a}", 1, "inputs itself"),
        (result(r"$$\|x\|_1 \ge 0$$"), 1, "not Euclidean"),
        (result(r"Let $A\in\mathbb{R}^{n\times n}$. Then $$\|Ax\| \ge 0$$"), 1, "matrices"),
        (result(r"With probability $1-\delta$, $$a\ge0$$"), 1, "with probability"),
        (result(r"It is false that $$a^2\ge0$$"), 1, "denied"),
        (r"\ifdefined\long Let $z>1$. \else Let $z<0$. \fi", 1, "which branch"),
        (result(r"There is $C$ such that $$a\le C$$"), 1, "there is"),
    ],
)
def test_a_fault_names_its_line_and_the_rest_is_read(read, tmp_path, text, line, cause):
    (tmp_path.parent / "outside.tex").write_text("Let $z>1$.")
    document = read(text + result("$$z^2\\ge0$$"))
    assert any(fault.span.line == line and cause in fault.message for fault in document.faults)
    assert (shown(document.goals), assumed(document.goals[0])) == (["z**2 >= 0"], [])
