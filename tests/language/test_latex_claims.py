"""A formula in LaTeX serves as a claim, unless it has two readings."""

import re

import pytest

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import read_claim
from proofs_checks.language.printer import claim_to_text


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
