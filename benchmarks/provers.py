"""This checker beside z3, cvc5 and SymPy, on the same claims and with the same time limit.

    python -m benchmarks.provers [FILE] [--seconds 10] [--provers hsgd z3 cvc5 sympy] [--match TEXT]

FILE is any claims file. One claim runs at a time, and one that the checker cannot read counts as open for
every tool. The limit is on the wall clock for this checker, and on processor time for the others.

The other tools are not asked whether a claim is defined. For them the k-th vector has k coordinates that are
not 0, which loses nothing. The solvers get each operation that they have, or that a new variable defines in
terms of those; any other is an unknown function, and a model then refutes nothing.
"""

import argparse
import multiprocessing
import operator
import signal
import time
from collections import Counter
from functools import reduce
from itertools import product
from pathlib import Path
from statistics import median

import cvc5
import sympy
import z3

from proofs_checks.checking.claims import check_all
from proofs_checks.checking.reading import read_file
from proofs_checks.language.functions import unfolded
from proofs_checks.language.parser import read_claim
from proofs_checks.language.terms import INDEXED, ZERO, Sort, all_of, apply, free_variables, variable

REFERENCE = Path(__file__).parents[1] / "tests" / "reference" / "claims.toml"


def in_coordinates(term, vectors):
    """A term without vectors; for a vector, a list of them."""
    if term.op == "variable" and term.sort == Sort.VECTOR:
        return [
            variable(f"{term.name}_{i}") if i <= vectors.index(term) else ZERO for i in range(len(vectors))
        ]
    args = [in_coordinates(arg, vectors) for arg in term.args]
    if term.op in ("norm", "inner"):
        inner = reduce(operator.add, map(operator.mul, args[0], args[-1]))
        return apply("sqrt", inner) if term.op == "norm" else inner
    if term.op == "**" and term.args[0].op == "norm" and term.args[1].value == 2:
        return args[0].args[0]
    if any(isinstance(arg, list) for arg in args):
        columns = (arg if isinstance(arg, list) else [arg] * len(vectors) for arg in args)
        entries = [apply(term.op, *row) for row in zip(*columns, strict=True)]
        return all_of(*entries) if term.sort == Sort.TRUTH else entries
    return term.with_args(*args)


def scalar_form(claim):
    vectors = [x for x in claim.variables if x.sort == Sort.VECTOR]
    assumptions = [in_coordinates(assumption, vectors) for assumption in claim.assumptions]
    return assumptions, in_coordinates(all_of(*claim.links), vectors)


class Script:
    """An SMT-LIB problem that has a solution where the claim fails."""

    def __init__(self, claim, native):
        self.native, self.is_exact, self.lines, self.texts = native, True, [], {}
        assumptions, statement = scalar_form(claim)
        for assumption in assumptions:
            self.lines.append(f"(assert {self.text(assumption)})")
        self.lines.append(f"(assert (not {self.text(statement)}))")

    def __str__(self):
        return "\n".join(self.lines)

    def text(self, term):
        if term not in self.texts:
            self.texts[term] = self.translate(term)
        return self.texts[term]

    def new(self, sort="Real", definition="true"):
        name = f"v{len(self.lines)}"
        self.lines += [f"(declare-const {name} {sort})", f"(assert {definition.replace('@', name)})"]
        return name

    def translate(self, term):
        term = unfolded(term)
        if term.op in INDEXED:
            self.is_exact = False
            return self.new()
        if term.op == "forall":
            return self.quantified(*term.args)
        q = term.args[1].value if term.op == "**" and term.args[1].op == "number" else None
        match term.op, [self.text(arg) for arg in term.args]:
            case "number", _:
                size = f"(/ {abs(term.value.numerator)}.0 {term.value.denominator}.0)"
                return size if term.value >= 0 else f"(- {size})"
            case "variable", _:
                return f"(to_real {self.new('Int')})" if term.sort == Sort.INTEGER else self.new()
            case ("+" | "-" | "*" | "/" | "<" | "<=" | ">" | ">=" | "and" | "neg" | "==" | "!=") as op, args:
                return f"({ {'neg': '-', '==': '=', '!=': 'distinct'}.get(op, op) } {' '.join(args)})"
            case ("or" | "implies" | "if" | "integer") as op, args:
                return (
                    f"({ {'implies': '=>', 'if': 'ite', 'integer': 'is_int'}.get(op, op) } {' '.join(args)})"
                )
            case "call", args:
                return self.unknown(f"call.{term.value}", args)
            case "abs", (a,):
                return f"(ite (>= {a} 0.0) {a} (- {a}))"
            case "min" | "max", (a, b):
                return f"(ite ({'<=' if term.op == 'min' else '>='} {a} {b}) {a} {b})"
            case "floor", (a,):
                return f"(to_real (to_int {a}))"
            case "ceil", (a,):
                return f"(- (to_real (to_int (- {a}))))"
            case "sqrt", (a,):
                return self.root(a, 2)
            case "**", (a, _) if q is not None and 0 < abs(q.numerator) <= 30 and q.denominator <= 12:
                power = self.times(a if q.denominator == 1 else self.root(a, q.denominator), abs(q.numerator))
                return power if q > 0 else f"(/ 1.0 {power})"
            case "**", (a, b) if "exp" in self.native:
                log = self.new(definition=f"(=> (> {a} 0.0) (= (exp @) {a}))")
                return f"(ite (> {a} 0.0) (exp (* {b} {log})) 0.0)"
            case "log", (a,) if "exp" in self.native:
                return self.new(definition=f"(= (exp @) {a})")
            case "pi", _:
                return "real.pi" if "pi" in self.native else self.unknown("pi", [])
            case op, args:
                return f"({op} {args[0]})" if op in self.native else self.unknown(op, args)

    def quantified(self, x, body):
        """A body that needs a new variable of its own cannot be written, and is left open."""
        for other in free_variables(body):
            self.text(other)
        name, outside, count = f"bound{len(self.texts)}", dict(self.texts), len(self.lines)
        self.texts = {term: text for term, text in outside.items() if x not in term.free}
        self.texts[x] = f"(to_real {name})" if x.sort == Sort.INTEGER else name
        inside, self.texts = self.text(body), outside
        if any(name in line for line in self.lines[count:]):
            self.lines, self.is_exact = self.lines[:count], False
            return self.new("Bool")
        return f"(forall (({name} {'Int' if x.sort == Sort.INTEGER else 'Real'})) {inside})"

    @staticmethod
    def times(factor, count):
        return f"(* 1.0 {' '.join([factor] * count)})"

    def root(self, base, degree):
        return self.new(definition=f"(and (>= @ 0.0) (= {self.times('@', degree)} {base}))")

    def unknown(self, op, args):
        self.is_exact, name = False, "unknown." + op.replace("**", "power")
        declaration = f"(declare-fun {name} ({' '.join(['Real'] * len(args))}) Real)"
        self.lines += [declaration] * (declaration not in self.lines)
        return f"({name} {' '.join(args)})" if args else name

    def verdict(self, answer):
        return {"unsat": "proved", "sat": "refuted" if self.is_exact else "unknown"}.get(answer, "unknown")


def by_z3(claim):
    script, solver = Script(claim, native=()), z3.Solver()
    solver.from_string(str(script))
    return script.verdict(str(solver.check()))


def by_cvc5(claim):
    script, solver = Script(claim, native=("exp", "sin", "cos", "pi")), cvc5.Solver()
    is_polynomial = not any(word in str(script) for word in ("Int", "to_int", "unknown", *script.native))
    logic = "ALL" if "forall" in str(script) else "QF_NRA" if is_polynomial else "QF_UFNIRAT"
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic})\n{script}", "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return script.verdict(str(solver.checkSat()))


SYMPY = (
    {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "neg": operator.neg}
    | {"<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge, "==": sympy.Eq, "!=": sympy.Ne}
    | {"**": sympy.Pow, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max, "ceil": sympy.ceiling}
    | {"and": sympy.And, "pi": lambda: sympy.pi, "sum": lambda t, body, *ends: sympy.Sum(body, (t, *ends))}
)


def by_sympy(claim):
    """Simplification with the signs of the variables, `ask`, and for one variable the set where it fails."""
    assumptions, statement = scalar_form(claim)
    symbols = {}

    def convert(term):
        if term.op == "variable":
            kind = {"integer" if term.sort == Sort.INTEGER else "real": True}
            return symbols.setdefault(term, sympy.Symbol(term.name, **kind))
        if term.op == "number":
            return sympy.Rational(term.value)
        return (SYMPY.get(term.op) or getattr(sympy, term.op))(*map(convert, term.args))

    given, variables = [convert(assumption) for assumption in assumptions], free_variables(statement)
    for x, sign in product(variables, ("nonnegative", "positive")):
        for bound in (a for a in given if a.free_symbols == {convert(x)} and isinstance(a, sympy.Rel)):
            if bound.as_set().is_subset(sympy.Interval(0, sympy.oo, left_open=sign == "positive")):
                symbols[x] = sympy.Symbol(x.name, **{**symbols[x].assumptions0, sign: True})
    given = [convert(assumption) for assumption in assumptions]
    values = {a.lhs: a.rhs for a in given if isinstance(a, sympy.Eq) and a.lhs.is_Symbol}
    goal = convert(statement).subs(values).doit()
    if isinstance(goal, sympy.Rel):
        goal = goal.func(sympy.simplify(goal.lhs - goal.rhs), 0)
    answer = goal if goal in (sympy.true, sympy.false) else None
    if answer is None and len(goal.free_symbols) == 1 and sympy.And(*given).free_symbols <= goal.free_symbols:
        (x,) = goal.free_symbols
        domain = sympy.Intersection(sympy.Reals, *(a.as_set() for a in given if a is not sympy.true))
        domain &= sympy.Interval(0, sympy.oo, left_open=bool(x.is_positive)) if x.is_nonnegative else domain
        real = sympy.Dummy(real=True)
        answer = sympy.solveset(sympy.Not(goal).subs(x, real), real, domain).is_empty
    if answer is None:
        answer = sympy.ask(goal, sympy.And(*given))
    return "unknown" if answer is None else "proved" if answer else "refuted"


OTHERS = {"z3": by_z3, "cvc5": by_cvc5, "sympy": by_sympy}


def answer(name, claim, seconds, pipe):
    signal.setitimer(signal.ITIMER_PROF, seconds)  # Its signal ends the process.
    start = time.process_time()
    try:
        verdict = OTHERS[name](claim)
    except (NotImplementedError, TypeError, ValueError, AttributeError, RuntimeError):  # how each gives up
        verdict = "unknown"
    pipe.send((verdict, time.process_time() - start))


def run(name, pending, seconds):
    """The verdict, the seconds that it took, and whether it rests on z3."""
    if pending.claim is None:
        return "unknown", 0, False
    if name == "hsgd":
        (result,) = check_all([pending], seconds)
        return str(result.verdict), result.seconds or seconds, "z3" in (result.trusts or ())
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(
        target=answer, args=(name, pending.claim, seconds, sender)
    )
    process.start()
    process.join()
    return *(receiver.recv() if receiver.poll() else ("unknown", seconds)), name == "z3"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", type=Path, default=REFERENCE)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--provers", nargs="+", choices=["hsgd", *OTHERS], default=["hsgd", *OTHERS])
    parser.add_argument("--match", default="", help="only the claims with this in their id")
    options = parser.parse_args()
    claims = [claim for claim in read_file(options.file) if options.match in claim.id]
    expected = Counter(str(claim.expect) for claim in claims)
    print(
        f"| Tool | Proved of {expected['proved']} | without z3 | Refuted of {expected['refuted']} |", end=""
    )
    print(" Wrong | Median seconds | of a proof |\n|---|---|---|---|---|---|---|")
    # Each claim gets a fresh process, which must not pay for SymPy's lazy imports.
    by_sympy(read_claim("x**2 + log(y) >= sqrt(x)", ["x >= 1", "y >= 1"]))
    notes = []
    for name in options.provers:
        results = [(claim, *run(name, claim, options.seconds)) for claim in claims]
        right = [(verdict, uses_z3) for claim, verdict, _, uses_z3 in results if verdict == claim.expect]
        wrong = [claim.id for claim, verdict, *_ in results if verdict not in (claim.expect, "unknown")]
        counts = Counter(verdict for verdict, _ in right)
        seconds = median(seconds for _, _, seconds, _ in results)
        proving = median([seconds for _, verdict, seconds, _ in results if verdict == "proved"] or [0])
        cells = (name, counts["proved"], right.count(("proved", False)), counts["refuted"], len(wrong))
        print(f"| {' | '.join(map(str, cells))} | {seconds:.2f} | {proving:.2f} |", flush=True)
        notes += [f"{name} is wrong on {id}" for id in wrong]
        if name == "hsgd":
            notes += [
                f"hsgd leaves {claim.id} open" for claim, verdict, *_ in results if verdict == "unknown"
            ]
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
