"""A paper is read as its authors meant it. What is not read is named, and never becomes a hypothesis."""

import re

import pytest

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.papers import draft_context, read_paper
from proofs_checks.language.parser import read_claim
from proofs_checks.language.printer import claim_to_text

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


def shown(sentences):
    return [each.notation.show(each.statement) for each in sentences]


def assumed(goal):
    return [f"{each.topic}!" if each.topic else shown([each])[0] for each in goal.assumptions]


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


def result(statement, before="", proof=None):
    return rf"{before} \begin{{lemma}} {statement} \end{{lemma}}" + (
        rf"\begin{{proof}} {proof} \end{{proof}}" * bool(proof)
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
    ("proof", "step", "is_doubted"),
    [
        ("By Young's inequality with $s>0$, $$2a<s+a^2/s.$$", "forall s: s > 0 => 2*a < s + a**2/s", False),
        ("There is $c$ with $$a^2<c.$$ Thus $$c>0.$$", "c > 0", True),
        ("Either $$a<1$$ or $$a>0.$$", "a > 0", True),
    ],
)
def test_a_step_is_not_read_as_claiming_more_than_its_sentence(read, proof, step, is_doubted):
    goal = read(result("$$a>0$$", proof=proof)).goals[-2]
    assert (shown([goal]), bool(goal.unread)) == ([step], is_doubted)


@pytest.mark.parametrize(
    ("proof", "conditions"),
    [
        ("If $a>1$ then $$a<2$$ If not, $$a<3$$", ["a > 1", "a <= 1"]),
        ("Suppose $a>1$. Then $$a<2$$ Otherwise $$a<3$$", ["a > 1", "a <= 1"]),
        ("Suppose $a>1$. Then $$a<2$$ In general, $$a<3$$", ["a > 1", ""]),
        ("Suppose $a>1$. Then $$a<2$$ Now suppose $a<0$. Then $$a<3$$", ["a > 1", "a < 0"]),
        ("If $a>1$ then $$a<2$$ and if $a<0$ then $$a<3$$", ["a > 1", "a < 0"]),
        ("We have $$a<2$$ if $a>1$, and $$a<3$$ if $a<0$. So $$a<4$$", ["a > 1", "a < 0", ""]),
        (r"We have $$a<2 \quad\text{if } a>1$$", ["a > 1"]),
        ("Suppose for contradiction that $a>1$. So $$a<2$$ This is absurd. So $$a<3$$", ["a > 1", ""]),
        ("Let $a=1$. Then $$a<2$$ For the induction step, $$a<3$$", ["a == 1", ""]),
        ("We do not assume $a>1$. We have $$a<2$$", [""]),
        ("By assumption $a>1$, so $$a<2$$", [""]),
        ("For $a=1$ it is clear. We have $$a<2$$", ["a != 1"]),
        ("Suppose $a>1$. In this case, $$a<2$$ Hence $$a<3$$", ["a > 1", "a > 1"]),
        ("In the convex case, $$a<2$$ If this happens, $$a<3$$", ["", ""]),
        ("By the smoothness assumption, $a>1$. Hence $$a<2$$", [""]),
        ("Fix $t$, and use $a>1$. Let $b$ be arbitrary; $a>2$ by convexity. Hence $$a<2$$", [""]),
        ("Suppose $a>1$. Then $$a<2$$\n\nIf $a<1$, then $$a<3$$", ["a > 1", "a < 1"]),
        ("If $a=0$, we are finished. So let $a>0$. Then $$a<2$$", ["a > 0"]),
        ("If $a=0$, both sides vanish. Dividing, $$a<2$$", [""]),
        ("For $n=1$ the claim holds. For larger values, $$n<2$$", [""]),
        ("Assume $a=0$. Then $$a<2$$ We turn to the general case. We have $$a<3$$", ["a == 0", ""]),
        ("Case 1: $a>1$. Then $$a<2$$\n\nPutting everything together, $$a<3$$", ["a > 1", ""]),
        ("We have $$a<2$$ with equality when $a=1$. So $$a<3$$", ["", ""]),
        ("The proof is complete if $a<2$. Indeed, $$a<2$$", [""]),
        ("Consider first $a>1$. Then $$a<2$$ Next, consider $a<1$. Then $$a<3$$", ["a > 1", "a < 1"]),
        (r"\begin{description}\item[Case $a\ge1$.] We have $$a<2$$\end{description}", ["a >= 1"]),
        ("If $a>1$, the claim is trivial. Otherwise, we have $$a<2$$", ["a <= 1"]),
        ("Suppose $a>1$. Otherwise there is nothing to prove. Then $$a<2$$", ["a > 1"]),
        ("If $a>1$, then $$a<2$$ and otherwise $$a<3$$", ["a > 1", "a <= 1"]),
        ("If $a>1$, the second term is small. Hence $$a<2$$", ["a > 1"]),
        ("Case 2: $a>1$. As in the previous case, $$a<2$$", ["a > 1"]),
        ("Case 1: $a>1$. Case 1a: $a<5$. Then $$a<2$$", ["a > 1 and a < 5"]),
        ("Suppose $a>1$. Recall that in general this is so. Then $$a<2$$", ["a > 1"]),
        ("Suppose $a>1$. Then $$a<2$$ This completes the induction. So $$a<3$$", ["a > 1", ""]),
        ("Taking $a=1$, we get $$a<2$$ Now let $a$ be arbitrary. Then $$a<3$$", ["a == 1", ""]),
        ("For $t=0$, we have $$t<2$$ For $t>1$, we have $$t<3$$", ["t == 0", "t > 1"]),
        (r"Assume $b_s<1$ for all $s\le 5$. Then $$a<2$$", ["(forall s: s <= 5 => b_s < 1)"]),
        ("WLOG $a>1$. Then $$a<2$$", ["a > 1"]),
        ("We have $$a<2$$ as long as $a<1$.", ["a < 1"]),
        ("Choosing $$a=1$$ we obtain $$a<2$$", ["a == 1"]),
        ("Plugging in $a=1$ gives $$a<2$$", ["a == 1"]),
        ("Let $c>0$ and define $b=a+c$. Then $$b>a$$", ["c > 0"]),
        (
            r"For $s>0$ we have $$a<s$$ while for $s<0$ we have $$s<a$$",
            ["forall s: s > 0", "forall s: s < 0"],
        ),
    ],
)
def test_a_condition_in_a_proof_ends_with_its_case(read, proof, conditions):
    *steps, _ = read(result("$$a>0$$", proof=proof)).goals
    assert [each.rpartition(" => ")[0] for each in shown(steps)] == conditions


@pytest.mark.parametrize(
    ("proof", "leans"),
    [
        ("Suppose $a>1$. Then $$a<2$$ Hence $$a<3$$", False),
        ("Case 1: $a>1$. Then $$a<2$$\n\nAlso $$a<3$$\n\nCase 2 is similar.", False),
        ("Case 2: $a>1$. Then $$a<2$$\n\nTo sum up, $$a<3$$", True),
        ("Suppose $a>1$. Then $$a<2$$\n\nAs for the rest, $$a<3$$", True),
        ("(i) Assume $a>1$. Then $$a<2$$ This is all. (ii) We have $$a<3$$", True),
        ("Taking $a=1$, we get $$a<2$$\n\nBy convexity, $$a<3$$", True),
        ("If $a>1$, then $$a<2$$ If $a$ is negative, then $$a<3$$", True),
    ],
)
def test_a_step_leans_on_a_condition_whose_end_is_unclear(read, proof, leans):
    first, second, _ = read(result("$$a>0$$", proof=proof)).goals
    assert (first.leans_on, bool(second.leans_on)) == ((), leans)


@pytest.mark.parametrize(
    ("proof", "is_held_back"),
    [
        (r"We have $$a+1=\underbrace{a}_{=:b}+\underbrace{1}_{T_2}$$ So $$b<T_2$$", False),
        ("Letting $b=2a$, we get $$b<1$$", False),
        ("Since $a<5$, we get $$a<1$$", False),
        ("Denote by $M$ the larger one. Then $$M<1$$", True),
        ("Recall Young's inequality $$a<c+1/c$$", True),
        ("Using $a=1/2$, we get $$a<1$$", True),
        ("First, $a<0$: $$a<1$$", True),
        ("If $a<1$, then $$a<2$$\n\nMultiplying, $$a^2<a$$", True),
        ("If $a<1$ and $a>0$, then $$a<2$$ Otherwise $$a^2>a$$", True),
    ],
)
def test_a_step_with_a_name_or_a_case_that_was_missed_is_not_accused(read, proof, is_held_back):
    step = read(result("$$a>0$$", proof=proof)).goals[-2]
    assert any(each.kind == "definition" for each in step.unread) == is_held_back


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
    ("proof", "hypotheses"),
    [
        (r"\begin{proof}[Proof of Theorem 1]", ["a > 1"]),
        (r"\begin{proof}[Proof of Theorem 2]", ["a > 2"]),
        (r"\begin{proof}[Proof of Theorem 3.1]", []),
        (r"\begin{proof} (of Theorem \ref{one})", ["a > 1"]),
        (r"We now prove Theorem \ref{one}. \begin{proof}", ["a > 1"]),
        (r"\begin{proof}[Proof of Theorems \ref{one} and \ref{two}]", []),
    ],
)
def test_a_proof_has_the_hypotheses_of_the_result_that_it_names(read, proof, hypotheses):
    theorems = (
        rf"\begin{{theorem}}\label{{{label}}} Let $a>{bound}$. Then $a>0$. \end{{theorem}}"
        for bound, label in enumerate(("one", "two"), 1)
    )
    goals = read(f"{''.join(theorems)} {proof} $$a>7$$ \\end{{proof}}").goals
    assert [assumed(each) for each in goals if each.kind == "step"] == [hypotheses]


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


@pytest.mark.parametrize(
    ("words", "offered"), [("Clear.", {"a": [], "b": ["a"]}), (r"By \ref{b}.", {"a": ["b"], "b": []})]
)
def test_a_proof_may_use_a_lemma_that_is_proved_later_but_not_in_a_circle(read, words, offered):
    text = "".join(rf"\begin{{lemma}}\label{{{x}}} ${x}^2\ge0$ \end{{lemma}}" for x in "ab")
    text += r"\begin{proof}[Proof of \ref{b}] See \ref{a}. \end{proof}"
    text += rf"\begin{{proof}}[Proof of \ref{{a}}] {words} \end{{proof}}"
    assert {goal.label: [each.label for each in goal.context] for goal in read(text).goals} == offered


@pytest.mark.parametrize(("before", "leans"), [("Let $b>0$.", False), ("Let $0<b<1$.", True)])
def test_a_step_for_any_value_leans_on_the_bounds_of_the_setting(read, before, leans):
    assert bool(read(result("$$a>0$$", before, proof="For any $b>0$, $$b^2<b$$")).goals[0].leans_on) == leans


def test_a_step_under_too_many_conditions_costs_that_step(read):
    proof = "".join(f"If $a={n}$, there is nothing to prove. " for n in range(25)) + "So $$a>1$$"
    document = read(result("$$a>0$$", proof=proof))
    assert (shown(document.goals), len(document.faults)) == (["a > 0"], 1)


def test_a_corollary_is_not_accused_without_the_hypotheses_of_its_theorem(read):
    text = result("Let $a=1/2$. Then $$a<1$$") + r"\begin{corollary} $$a<2$$ \end{corollary}"
    assert [any(each.kind == "definition" for each in goal.unread) for goal in read(text).goals] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("display", "claims"),
    [
        (r"\begin{gather} a \le b \\ -a \le b \end{gather}", ["a <= b", "-a <= b"]),
        (r"\[ a \le b \hspace{1cm} (3) \]", ["a <= b"]),
        (r"\begin{align} a &= b & b &= 1 \\ &\le 2 & &\ge 0 \end{align}", ["a == b", "b == 1"]),
    ],
)
def test_rows_and_columns_are_not_spliced(read, display, claims):
    assert shown(read(result("$$a>b$$", proof=display)).goals[:-1]) == claims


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


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\frac{a}{b}c^{p-1} \leq 2ab\,\sqrt[3]{x}", "(a/b)*c^(p - 1) <= 2*a*b*x^(1/3)"),
        (r"$\eta(1-\eta L/2) \geq \tfrac\eta2.$ ", "eta*(1 - eta*L/2) >= eta/2"),
        (r"\sqrt[3]{x}^2 \le 1", "(x^(1/3))^2 <= 1"),
        (r"\begin{align} a &\le b \tag{12} \\ &< c \end{align}", "a <= b < c"),
        (r"\bigl| |a|-|b| \bigr| \le 2|a-b|", "abs(abs(a) - abs(b)) <= 2*abs(a - b)"),
        (r"x^\top y \le ||x||_2 \cdot \lVert y\rVert", "<x, y> <= norm(x)*norm(y)"),
        (r"\|x^{k+1}\|^2 \le q^k \|x^0 - x^*\|^2", "norm(x_{k+1})^2 <= q^k*norm(x_0 - x_star)^2"),
        (
            r"\log^2 T + \log_2(T) \le e^{-x} + \max\{a, 1\}",
            "log(T)^2 + log(T)/log(2) <= exp(-x) + max(a, 1)",
        ),
        (
            r"\sum_{t\in[T]} \frac1t \le \min_{0\le t<T} \bar{a}_t",
            "sum(1/t, t, 1, T) <= min_{t=0}^{T-1} a_bar_t",
        ),
        (r"f(y)\ge f(x)+\langle\nabla f(x),y-x\rangle", "f(y) >= f(x) + <∇f(x), y - x>"),
        (r"x^2 \ge x \quad \forall x \ge 1", "x^2 >= x for all x >= 1"),
        (r"a \le \mathcal{O}(b)", "a ≲ b"),
        (r"a &\le b && (1) \\ &\le c \quad (2)", "a <= b <= c"),
        (
            r"\begin{cases} a & a>0 \text{ or } b>0\\ 0 & \text{else}\end{cases} \ge 0",
            "if(a > 0 or b > 0, a, 0) >= 0",
        ),
        (r"a>1 \implies a>0", "a > 1 => a > 0"),
        (r"\begin{cases} a & a>0\\ 0 & \text{otherwise}\end{cases} \ge F_{\min}", "if(a > 0, a, 0) >= F_min"),
        (r"\mathbb{E}(X-m)^2 \ge \Pr[|X| > 1] + \mathbb{E}[X]^2", "E[(X - m)^2] >= P[|X| > 1] + E[X]^2"),
    ],
)
def test_a_claim_may_be_latex(latex, plain):
    typed, meant = (claim_to_text(read_claim(text, random="X" * ("E[" in plain))) for text in (latex, plain))
    assert typed == meant


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\eta \le 1/2L", "1/(2*L)"),
        (r"\log 2T \ge 0", "how far log"),
        (r"\log 1/\delta \ge 0", "before the slash"),
        (r"a \le 10{,}000", "comma"),
        (r"a \le f(x+1)", "as a factor"),
        (r"a \le x^{(p-1)}", "as an index"),
        (r"\mathbb{E}[X - m]^2 \ge 0", "that of the mean"),
        (r"\mathbb{E} XY \ge 0", "mean"),
        (r"\mathbb{E}(X)^2 \ge 0", "that of the mean"),
        (r"\mathbb{E}[X \mid g_t = 0] \ge 0", "only given"),
        (r"\log{T+1} \ge 0", "needs brackets"),
        (r"{a+b}^2 \ge 0", "needs brackets"),
        (r"a \overset{d}{=} b", "marked d"),
        (r"\begin{cases} a & \text{unless } a>0\\ 0 & \text{else}\end{cases} \ge 0", "its condition"),
        (r"a \le b \quad c \le d", "between two relations"),
        (r"a > 1 \Leftarrow a > 2", "reversed"),
        (r"a > 1 \implies a > 5 \implies a > 2", "chain of implications"),
        (r"2a \lesssim a + O(1)", "two constants"),
        (r"x^\top A x \ge 0", "matrices"),
        (r"\lim_{t} a_t = 0", "limits"),
        (r"a \le \tilde{O}(b)", "orders of growth"),
        (r"\foo{x} > 0", r"\foo"),
        (r"\frac{a}{b > 0", "partner"),
        (r"a \le b \text{ eventually }", "eventually"),
        (r"0 < a, b \le 1", "two"),
    ],
)
def test_a_latex_claim_with_two_readings_is_refused(latex, cause):
    with pytest.raises(ClaimError, match=re.escape(cause)):
        read_claim(latex, random="X" * ("mathbb" in latex))
