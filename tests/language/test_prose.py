"""The hypotheses of a paper are found in the words of any author, and nothing else is taken for one."""

import pytest

from proofs_checks.language.papers import read_paper

METHOD = r"""\newcommand{\E}{\mathbb{E}} \newcommand{\R}{\mathbb{R}}
The method is $x_{t+1}=x_t-\eta g_t$ for $t=0,1,2,\dots$, and we monitor $\|\nabla f(x_t)\|$.
"""
ITEMS = r"\begin{enumerate}\item[(A1)] $a>0$. \item[(A2)] $b>0$. \item[(A3)] $c>0$. \end{enumerate}"
NUMBERED = "".join(rf"\begin{{assumption}} ${name}>0$ \end{{assumption}}" for name in "abc")
LEAST = "forall y': f(x_star) <= f(y')"


@pytest.fixture
def read(tmp_path):
    def read(text, statement=r"$$f(x_1) \le 7$$"):
        (tmp_path / "a.tex").write_text(f"{METHOD}{text}\n\\begin{{lemma}} {statement} \\end{{lemma}}")
        return read_paper(tmp_path / "a.tex")

    return read


def shown(sentence):
    return sentence.notation.show(sentence.statement).replace("forall t: t >= 0 => ", "")


def taken(document, or_likely=False):
    """The classes, hypotheses and definitions, apart from the method's own."""
    goal = document.goals[-1]
    likely = [each for each in goal.context if each.is_likely and or_likely]
    found = {each.topic or shown(each) for each in (*goal.assumptions, *likely)}
    found |= {line.partition(" defines ")[2] for line in document.reading}
    return found - {"", "first term", "x_{t+1} == x_t - eta*g_t"}


@pytest.mark.parametrize(
    ("text", "hypotheses"),
    [
        (r"The loss $f$ is convex. Its gradient is $L$-Lipschitz.", {"convex", "smooth", "L > 0"}),
        (r"Here $f$ need not be convex, but $\nabla f$ is $L$-Lipschitz.", {"smooth", "L > 0"}),
        (
            r"Let $f$ be smooth and strongly convex, with constants $L\ge\mu$.",
            {"smooth", "strongly convex", "L >= mu", "mu > 0"},
        ),
        (r"We denote the global minimiser of $f$ by $x^*$.", {LEAST}),
        (r"The function $f$ attains its least value at some point $x^*$.", {LEAST}),
        (r"We only require that $f$ never fall below the level $m$.", {"forall y': f(y') >= m"}),
        (r"Two numbers govern the method: $\eta>0$ and $\beta\in[0,1)$.", {"eta > 0", "0 <= beta < 1"}),
        (r"The step $\eta$ is positive and does not exceed $1/L$.", {"eta > 0", "eta <= 1/L"}),
        (r"The weight $\lambda$ lies in $(0,1]$.", {"0 < lambda <= 1"}),
        (r"The gain $h$ lies in the interval $(0,1]$.", {"0 < h <= 1"}),
        (
            r"Fix $a\in\left]0,2\right]$, $b\in[0,1[$ and $c\in]0,1[$.",
            {"0 < a <= 2", "0 <= b < 1", "0 < c < 1"},
        ),
        (r"We keep the learning rate in the range $\eta\le1/L$.", {"eta <= 1/L"}),
        (r"Our goal is to minimize a convex function $f$.", {"convex"}),
        (r"By $x^*$ we denote an optimal solution.", {LEAST}),
        (r"For a certain $m$ with $m>0$ we assume $\|g_t\|\le m$.", {"m > 0", "|g_t| <= m"}),
        (r"Assume $\E_t[\lvert g_t\rvert^2]\le G$.", {"E_t[|g_t|**2] <= G"}),
        (r"\begin{setting} The potential is convex. \end{setting}", {"convex"}),
        (r"Let $K$ be closed and convex. We start at a feasible point $x_0$.", {"set", "x_0 in K"}),
        (
            r"Let $K$ be closed and convex. Assume $f(y)\le G$ for each feasible $y$.",
            {"set", "forall y: y in K => f(y) <= G"},
        ),
        (
            r"Let $K$ be closed and convex. Assume $\|y-z\|\le D$ for any two points $y,z$ of $K$.",
            {"set", "forall y: forall z: y in K and z in K => |y - z| <= D"},
        ),
        (r"Assume $f(y)\le G$ for every $y$ in $\R^d$.", {"forall y: f(y) <= G"}),
        (r"Assume that every point $y$ satisfies $f(y)\le G$.", {"forall y: f(y) <= G"}),
        (r"Let $x^*$ be a critical point of $f$.", {"∇f(x_star) == 0"}),
        (r"Let $a\in\R_{++}$ and $b\in\R_+$.", {"0 < a", "0 <= b"}),
        (r"The weight $a$ is any number in $(0,1]$.", {"0 < a <= 1"}),
        (r"We wish to minimize a convex function $f$.", {"convex"}),
        (r"The step is so small that $\eta\le1/2$.", {"eta <= 1/2"}),
        (r"The step can be any number with $\eta\le2/L$.", {"eta <= 2/L"}),
        (r"Consider a function $f$ whose values are never below $m$.", {"forall y': f(y') >= m"}),
        (r"Assume that $a_t$ lies in a fixed interval $[1,b]$.", {"1 <= a_t <= b"}),
        (r"One supposes that $f$ admits a minimiser, and we fix one, noted $x^*$.", {LEAST}),
        (r"Conditionally on the past, the noise has mean zero: $\E_t[g_t]=0$.", {"E_t[g_t] == 0"}),
        (r"We fix a point, for instance a minimizer, and assume $\|g_t\|\le G$.", {"|g_t| <= G"}),
        (r"Assume that for some $c>0$ and all $y\in\R^d$, $f(y)\le c$.", {"c > 0", "forall y: f(y) <= c"}),
        (r"We denote by $x^*$ a point at which $f$ attains its minimum.", {LEAST}),
        (r"Pick a weight $a$ strictly between $0$ and $1$.", {"0 < a < 1"}),
        (r"A parameter $a\le1/2$ is held fixed from now on.", {"a <= 1/2"}),
        (r"Let $p=\nabla f(p)$.", {"p == ∇f(p)"}),
        (r"To avoid trouble we assume $\|g_t\|\le R$.", {"|g_t| <= R"}),
        (r"The failure probability is $\delta\in(0,1)$.", {"0 < delta < 1"}),
        (r"The step size is fixed at $\eta=1/L$.", {"eta = 1/L"}),
        (r"An adversary may choose $g_t$, subject only to $\|g_t\|\le G$.", {"|g_t| <= G"}),
        (r"No assumption is made except that $\sup_t\|g_t\|\le G$.", {"|g_t| <= G"}),
        (r"It cannot be exact, and we receive $g_t$ with $\|g_t\|\le G$.", {"|g_t| <= G"}),
        (r"All we ask is that $$\|g_t\|\le G \qquad (t\ge0),$$ for $G>0$.", {"|g_t| <= G", "G > 0"}),
        (r"Assume $\|\nabla f(y)\|\le G$ everywhere.", {"forall y: |∇f(y)| <= G"}),
        (r"Assume $f(y)\le G$ for all $y$ with $\|y\|\le R$.", {"forall y: |y| <= R => f(y) <= G"}),
        (r"If the optimum is known, then so is $\delta_t=f(x_t)-f^*$.", {"delta_t = f(x_t) - f_star"}),
        (r"The memory is $e^{t+1}=e^t+g_t$, from $e^0=0$.", {"e_{t+1} == e_t + g_t", "e_0 == 0"}),
        (r"The step is chosen so that $\eta\le1/L$.", {"eta <= 1/L"}),
        (r"Assume the threshold is so high that $c\ge2G$.", {"c >= 2*G"}),
        (r"Say the slope is never too steep: $\|g_t\|\le G$.", {"|g_t| <= G"}),
        (
            r"We suppose $g_t$ bounded, say $\|g_t\|\le b$, with $b$ a positive constant.",
            {"|g_t| <= b", "b > 0"},
        ),
        (r"We assume without further mention that $\eta\le1/L$.", {"eta <= 1/L"}),
        (r"The loss $f$ is convex and attains its minimum over $\R^d$ at $x^*$.", {"convex", LEAST}),
        (r"A learner picks its moves from a closed and convex set $W$. Let $x_0\in W$.", {"set", "x_0 in W"}),
        (
            r"Let $K$ be closed and convex. The point $u$ lies in $K$, and so does the start $x_0$.",
            {"set", "u in K", "x_0 in K"},
        ),
        (r"Let $K$ be closed and convex, and let $u$ and $v$ be points of $K$.", {"set", "u in K", "v in K"}),
        (r"Let $A$ and $B$ be closed convex sets, and let $z$ belong to both.", {"set", "z in A", "z in B"}),
        (
            r"Let $A$ and $B$ be closed convex sets. Here $z$ is a point that belongs to both.",
            {"set", "z in A", "z in B"},
        ),
        (r"We are given closed convex sets $A,B$ and $z\in A\cap B$.", {"set", "z in A and z in B"}),
        (r"\newtheorem{hh}{H} \begin{hh} $\|g_t\|\le G$. \end{hh}", {"|g_t| <= G"}),
        (r"Put $\Psi^t:=f(x_t)+c$.", {"Psi_t = f(x_t) + c"}),
        (r"Let $\xi_t$ be independent with mean zero.", {"E_t[xi_t] == 0"}),
        (r"Let $\xi_t$ be random with mean zero.", {"E[xi_t] == 0"}),
        (r"Let $M_t$ be a supermartingale.", {"E_{t+1}[M_{t+1}] <= M_t"}),
        (r"The weights $w_t$ are non-increasing.", {"w_{t+1} <= w_t"}),
        (
            r"Pick $g_t\in\partial f(x_t)$.",
            {"forall t: forall y': t >= 0 => f(y') >= f(x_t) + <g_t, y' - x_t>"},
        ),
        (
            r"The field $V\colon\R^d\to\R^d$ is monotone.",
            {"forall y': forall z': <V(y') - V(z'), y' - z'> >= 0"},
        ),
        (
            r"The set $K$ is closed, bounded and convex, and $\|y-z\|\le D$ whenever $y,z\in K$.",
            {"set", "forall y: forall z: y in K and z in K => |y - z| <= D"},
        ),
    ],
)
def test_a_hypothesis_may_come_in_any_words(read, text, hypotheses):
    assert taken(read(text)) == hypotheses


@pytest.mark.parametrize(
    ("text", "hypothesis"),
    [
        (r"The examples are short, $\|g_t\|\le R$.", "|g_t| <= R"),
        (r"The oracle is honest on average, $\E_t[g_t]=\nabla f(x_t)$.", "E_t[g_t] == ∇f(x_t)"),
        (r"In slot $t$ the channel draws $b_t\in\{0,1\}$.", "b_t == 0 or b_t == 1"),
        (r"The adversary shows us a vector $g_t$ with $\|g_t\|\le1$.", "|g_t| <= 1"),
        (r"Heavy tails cast doubt on $\|g_t\|\le G$.", "|g_t| <= G"),
        (r"Optimists assume $\|g_t\|\le G$.", "|g_t| <= G"),
        (r"Purists insist on $\eta\le1/L$.", "eta <= 1/L"),
        (r"Folklore pretends that $f$ is convex.", "convex"),
    ],
)
def test_a_hypothesis_after_unknown_words_is_only_likely(read, text, hypothesis):
    document = read(text)
    assert (taken(document), taken(document, or_likely=True)) == (set(), {hypothesis})


@pytest.mark.parametrize(
    ("text", "functions"),
    [
        (r"The loss $f$ and its model $h$ are both convex.", "fh"),
        (r"Consider convex functions $f$ and $h$.", "fh"),
        (r"Let $f$ be a loss, and let $h$ be convex.", "h"),
        (r"Let $f$ and $h$ be convex and concave, respectively.", None),
    ],
)
def test_a_class_may_be_said_of_several_functions(read, text, functions):
    goal = read(text, r"$$\nabla h(x_1) = \nabla f(x_1)$$").goals[-1]
    convex = " ".join(shown(each) for each in goal.assumptions if each.topic == "convex")
    assert "".join(name for name in "fh" if f"∇{name}(" in convex) == (functions or "")


def test_an_environment_of_any_name_is_a_result_if_a_proof_follows(read):
    text = r"\newtheorem{w}{Wisdom} \begin{w} $a^2\ge0$ \end{w} \begin{w} $b^2\ge0$ \end{w}"
    document = read(text + r" \begin{proof} Clear. \end{proof}")
    assert [*map(shown, document.goals)] == ["b**2 >= 0", "f(x_1) <= 7"]


@pytest.mark.parametrize(("words", "reading"), [("for some", "some"), ("for every", "all")])
def test_an_event_may_have_its_quantifier_last(read, words, reading):
    goal = read("Let $X_t$ be random.", rf"$$\Pr(X_t>1 \text{{ {words} }} t=1,\dots,T) \le 1$$").goals[-1]
    assert shown(goal) == f"P[X_t > 1 for {reading} t = 1..T] <= 1"


@pytest.mark.parametrize(
    "text",
    [
        r"The step depends on $\mu$, where $\mu=0$ for convex functions.",
        r"Set $\eta_t=c$ and backtrack until the value drops.",
        r"Let $A$ be the event that $\|g_t\|\le G$.",
        r"Let $\tau$ be the first time with $\|g_t\|\le G$.",
        r"Let $S$ be the set of all $t$ such that $\|g_t\|\le G$.",
        r"Our goal is to minimize $f$ until $\|g_t\|\le G$.",
        r"Our goal is to minimize $f$ to accuracy $\|\nabla f(x_t)\|\le G$.",
        r"We want to minimize $f$ so that $f(x_T)\le\epsilon$.",
        r"Our goal is to minimize $f$, that is, to have $f(x)\le\epsilon$.",
        r"Like many authors, they assume $\eta\le1/L$.",
        r"Assume that $\|g_t\|\le G$ for a certain $t$.",
        r"Assume that $\|g_t\|\le G$ in a certain region.",
        r"Assume that $\|\nabla f(x)\|\le G$ in the region.",
        r"Assume that $\|\nabla f(x)\|\le G$ on an interval.",
        r"Assume $\|\nabla f(y)\|\le G$ for every $y$ in $B(0,1)$.",
        r"Assume $\|\nabla f(y)\|\le G$ for every point $y$ of the ball.",
        r"We wish to minimize a loss until $\|g_t\|\le G$.",
        r"We stop once $\|g_t\|\le G$.",
        r"We consider the problem of finding $x_t$ with $\|\nabla f(x_t)\|\le G$.",
        r"Let $x^*$ be a minimiser of $f$ over the ball.",
        r"Suppose for a moment that $\eta<1$.",
        r"Suppose that $\eta<1$ implies $L>1$.",
        r"Assume that $f$ is convex and $\eta<1$. We now drop convexity and $\eta<1$.",
        r"An $L$-smooth function $f$ has bounded curvature.",
        r"We avoid the assumption that $f$ is convex.",
        r"Unlike earlier analyses, which take $\eta\le1/L$, we allow any step.",
        r"We dispense with the bound $\|\nabla f(x)\|\le G$.",
        r"It is customary to assume $\|\nabla f(x)\|\le G$ for all $x$.",
        r"The condition $\eta\le1/L$ is needless here.",
        r"The assumption $\|\nabla f(x)\|\le G$ is too strong for us.",
        r"Nesterov \cite{n} assumes that $f$ is convex and $\eta\le1/L$.",
        r"In \cite{n} it is assumed that $f$ is convex.",
        r"For quadratics, $L=\mu$ and $f$ is convex.",
        r"In the convex case we take $\eta\le1/L$.",
        r"We do not assume that $f$ is convex, $L$-smooth or $G$-Lipschitz.",
        r"We do not require $\eta\le1$, $\eta\le1/L$, or $L>1$.",
        r"Under these assumptions, the method reaches $f(x_T)-f^*\le C/T$.",
        r"The method converges for $\eta<2/L$.",
        r"The best step is $\eta=1/L$.",
        r"A popular choice is $\eta=1/L$.",
        r"A function $f$ is convex if $f(y)\ge f(x)+\langle\nabla f(x),y-x\rangle$.",
        r"We call $f$ $L$-smooth when $\|\nabla f(x)-\nabla f(y)\|\le L\|x-y\|$.",
        r"Many losses $f$ are convex.",
        r"The envelope of $f$ is convex.",
        r"Near a minimiser, $f$ is convex.",
        r"The function $f$ is convex near the origin.",
        r"The function $f$ is convex in each coordinate.",
        r"Assume $\|\nabla f(x_t)\|\le G$ for the first few steps.",
        r"Assume that, for all sufficiently large $t$, $\|\nabla f(x_t)\|\le G$.",
        r"Assume $\|\nabla f(x_t)\|\le G$ along a subsequence.",
        r"Assume $\|\nabla f(x_t)\|\le G$ infinitely often.",
        r"Assume $\|\nabla f(x)\|\le G$ outside a ball.",
        r"Assume $\|\nabla f(x)\|\le G$ on the sublevel set.",
        r"Assume $\|g_t\|\le G$ with high probability.",
        r"Assume $\|g_t\|\le G$, at least on average.",
        r"Assume that with probability $1-\delta$ we have $\|g_t\|\le G$.",
        r"On the good event, $\|g_t\|\le G$.",
        r"When $g_t=\nabla f(x_t)$, this is gradient descent.",
        r"Gradient descent is the special case $g_t=\nabla f(x_t)$.",
        r"Setting $g_t=\nabla f(x_t)$ recovers gradient descent.",
        r"The choice $\sigma=0$ corresponds to exact gradients.",
        r"Bounded noise, $\|g_t\|\le G$, is unrealistic.",
        r"Heavy tails rule out $\E\|g_t\|^2\le G^2$.",
        r"Most analyses rest on $\E\|g_t\|^2\le G^2$.",
        r"Our aim is to remove the restriction $\eta\le 1/L$.",
        r"The next lemma says that $\E\|g_t\|^2\le 2G^2$.",
        r"Later we will also assume that $f$ is convex.",
        r"In Section 4 we assume that $f$ is convex and $\eta\le 1/L$.",
        r"Only the last theorem needs $\eta\le1/L$.",
        r"For the second theorem we assume that $f$ is convex.",
        r"The regime of interest is $\eta<1$.",
        r"One would like to have $\eta<1$.",
        r"The bound is vacuous for $\eta>1$.",
        r"The method diverges with $\eta>2/L$.",
        r"Smoothness is weaker than $\|\nabla f(x)\|\le G$.",
        r"Suppose for contradiction that $\eta>1$.",
        r"Think of $f(x)=x^2$ and $\eta=1$.",
        r"In our experiments $\eta=0.1$.",
        r"A convex function lies above its tangents.",
        r"A local minimiser $x^*$ is a stationary point.",
        r"The point $x^*$ need not be a minimiser.",
        r"Let $x^*$ be an approximate minimiser.",
        r"Let $x^*$ be the minimiser of the regularised objective.",
        r"Let $x^*$ be a solution of the equation.",
        r"Let $h$ be the regulariser, and let $f$ be the loss, with a convex penalty.",
        r"Assume that for each $t$ there is a constant $G$ with $\|g_t\|\le G$.",
        r"Let $g_t$ be the clipped version of an unbiased estimator of $\nabla f(x_t)$.",
        r"Let $f$ be quasi-convex.",
        r"Let $f$ be a perturbation of a convex function.",
        r"Let $f$ be a function on a convex domain.",
        r"Let $f$ be star convex.",
        r"Let $f$ be relatively $L$-smooth.",
        r"Let $f$ be a loss, and let the regulariser be convex.",
        r"Here $f$ is the loss and the constraint is convex.",
        r"None of these is assumed: \begin{itemize}\item $f$ is convex. \item $\eta<1$.\end{itemize}",
        r"Assume one of these. \begin{itemize}\item $f$ is convex. \item $\eta<1$.\end{itemize}",
    ],
)
def test_no_proof_may_use_what_is_denied_or_confined(read, text):
    assert taken(read(text), or_likely=True) == set()


@pytest.mark.parametrize(
    "text",
    [
        r"Taking expectations, $\E\|g_t\|\le G$.",
        r"We conclude that $\E\|g_t\|\le G$.",
        r"Gradient descent decreases the objective: $f(x_{t+1})\le f(x_t)$.",
        r"The key inequality is $\|\nabla f(x_t)\|^2\le 2Lf(x_t)$.",
        r"Clipping makes $\|g_t\|\le\tau$.",
        r"As we shall see, $\E\|g_t\|^2\le 2G^2$.",
        r"It turns out that $\E\|g_t\|^2\le 2G^2$.",
        r"By Jensen's inequality, $\E\|g_t\|\le G$.",
        r"In particular, $\E\|g_t\|\le G$.",
        r"Is it true that $\E\|g_t\|\le G$?",
        r"Let us measure the distance $d$ between $y$ and $z$.",
        r"Clearly $\|g_t\|\le G$.",
    ],
)
def test_a_claim_is_no_hypothesis(read, text):
    assert taken(read(text)) == set()


@pytest.mark.parametrize(
    ("text", "opening", "letters"),
    [
        (ITEMS, "Under (A1) and (A3),", "ac"),
        (ITEMS, "Under (A1)--(A3),", "abc"),
        (NUMBERED, "Under Assumptions 1 and 3,", "ac"),
        (NUMBERED, "Under Assumptions 2--3,", "bc"),
        (NUMBERED, "Under Assumption 2, but not Assumption 1,", ""),
        (NUMBERED, "Without Assumption 1,", ""),
    ],
)
def test_a_result_has_only_the_assumptions_that_it_names(read, text, opening, letters):
    assert taken(read(text, f"{opening} $$a+b+c>0$$")) == {f"{letter} > 0" for letter in letters}


@pytest.mark.parametrize(
    ("statement", "claims"),
    [
        (r"$$Y\le 1$$", ["P[Y <= 1] >= 1 - delta"]),
        (r"$$X_t\le 1 \text{ for all } t=1,\dots,T$$", ["P[X_t <= 1 for all t = 1..T] >= 1 - delta"]),
        (r"$$X_t\le 1 \text{ for all } t\ge1$$", []),
        (r"$$X_t\le 1$$", []),
        (r"$$Y\le 1 \text{ and } Y\ge0$$", []),
    ],
)
def test_a_claim_with_a_probability_is_read_only_if_its_event_is_clear(read, statement, claims):
    document = read("Let $X_t$ and $Y$ be random.", rf"With probability at least $1-\delta$, {statement}")
    assert ([*map(shown, document.goals)], not document.faults) == (claims, bool(claims))


@pytest.mark.parametrize(
    ("text", "statement", "claim"),
    [
        ("", r"For all $t\ge0$, if $a_t>0$ then $b_t>0$.", "a_t > 0 => b_t > 0"),
        ("", r"Let $t\ge0$ and suppose $a_t>0$. Then $b_t>0$.", "a_t > 0 => b_t > 0"),
        ("", r"For all $t\ge0$ such that $a_t>0$, we have $b_t>0$.", "a_t > 0 => b_t > 0"),
        ("", r"If $a_t>0$ then $a_{t+1}>0$.", "a_t > 0 => a_{t+1} > 0"),
        ("", r"\begin{itemize}\item If $a>0$ then $a>1$. \item $a>2$.\end{itemize}", "a > 2"),
        ("Assume $a>0$.", "For every real $a$, $a>2$.", "a > 2"),
    ],
)
def test_a_condition_on_one_step_or_one_item_is_no_hypothesis(read, text, statement, claim):
    document = read(text, statement)
    assert (shown(document.goals[-1]), taken(document)) == (claim, set())


@pytest.mark.parametrize(
    "words", [r"$\eta_t>0$ is the AdaGrad step size", r"we use an adaptive step size $\eta_t$"]
)
def test_an_adaptive_step_size_is_random(read, words):
    assert (
        "g_t, eta_t: random real, drawn at step t" in read(f"Here {words}.", r"$$\E[\eta_t g_t]=0$$").reading
    )


@pytest.mark.parametrize("others", ["Some analyses suppose", "Much of the early theory requires"])
def test_what_others_assume_hides_no_slip(read, others):
    goal = read(rf"{others} that $\|g_t\|\le G$ and $\int G<1$.", r"$$\|g_1\|\le G$$").goals[-1]
    assert "|g_t| <= G" not in map(shown, goal.hypotheses)
    assert not any("int" in each.text and each.kind == "definition" for each in goal.unread)


def test_a_stopping_time_is_not_read_as_every_step(read):
    document = read(r"Let $g_t$ be random, and let $\tau$ be a stopping time.", r"$$\E[g_\tau]=0$$")
    assert (document.goals, len(document.faults)) == ((), 1)


def test_a_sentence_past_the_limit_assumes_nothing_and_is_a_doubt(read):
    document = read("It is false that " + "$a>0$ and " * 200 + "that we assume $b>0$.")
    assert taken(document) == set()
    assert "is too long to be read" in [each.message for each in document.goals[0].unread]


def test_a_value_of_an_undefined_sequence_is_never_accused(read):
    proof = r"\end{lemma} \begin{proof} Lemma 1 gives $c_0=1$, so $$2c_0=2$$ and $$\eta<2.$$ \end{proof}"
    tied, free, _ = read(r"Let $c_t>0$.", rf"$c_1>0$. {proof} \begin{{lemma}}").goals
    assert ["definition" in {each.kind for each in goal.unread} for goal in (tied, free)] == [True, False]


def test_an_old_source_need_not_be_utf_8(tmp_path):
    (tmp_path / "a.tex").write_bytes(b"By H\xf6lder. \\begin{lemma} $a^2 \\ge 0$ \\end{lemma}")
    assert [*map(shown, read_paper(tmp_path / "a.tex").goals)] == ["a**2 >= 0"]


def test_the_sign_of_a_quantified_name_is_its_range(read):
    document = read("", r"For each positive integer $N$, we have $$f(x_N) \le 7$$")
    assert (taken(document), shown(document.goals[-1])) == (set(), "forall N: N >= 1 => f(x_N) <= 7")


@pytest.mark.parametrize(
    ("text", "is_held_back"),
    [
        (r"Assume $G>0$.", False),
        (r"Assume $G>0$. Assume $G\ge\int_0^1 s\,ds$.", True),
        (r"Assume $G>0$. Assume $H\ge\int_0^1 s\,ds$.", False),
        (r"Assume $G>0$. Assume that $G$ dominates the spectrum.", True),
        (r"Assume that points $y,z$ of the region satisfy $\|y-z\|\le G$.", True),
    ],
)
def test_a_link_is_not_accused_past_an_unread_hypothesis_on_its_names(read, text, is_held_back):
    doubts = read(text, r"$$G \ge 7$$").goals[-1].unread
    assert any(each.kind == "definition" or each.may_explain for each in doubts) == is_held_back


@pytest.mark.parametrize(
    ("method", "update"),
    [
        (r"$x^{\nu+1}=x^\nu-\nabla f(x^\nu)$ for $\nu\ge0$", "k >= 0 => x_{k+1} == x_k - ∇f(x_k)"),
        (r"$x_{r+1}=x_r-k\nabla f(x_r)$ for $r\ge0$", "t >= 0 => x_{t+1} == x_t - k*∇f(x_t)"),
        (r"$x_{n+1}=x_n-\nabla f(x_n)$ for $n\in\mathbb{N}$, from $x_0$", "n >= 0 => x_{n+1}"),
        (r"$x_{n+1}=x_n-\nabla f(x_n)$ for $n\in\mathbb{N}$, from $x_1$", "n >= 1 => x_{n+1}"),
    ],
)
def test_any_letter_may_count_the_steps_from_the_first_iterate(tmp_path, method, update):
    claim = r"f(x^1)" if "^" in method else "f(x_1)"
    (tmp_path / "a.tex").write_text(rf"We iterate {method}. \begin{{lemma}} $${claim} \le 7$$ \end{{lemma}}")
    found = read_paper(tmp_path / "a.tex").goals[-1].assumptions
    assert any(update in each.notation.show(each.statement) for each in found)


@pytest.mark.parametrize("name", ["gamma", "beta", "zeta"])
def test_a_constant_may_have_the_name_of_a_special_function(read, name):
    goal = read(rf"Hence $\{name}>2$.", rf"$$\{name} \ge 1$$").goals[-1]
    assert f"{name} > 2" in map(shown, goal.hypotheses)
