"""Text to terms and claims."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from itertools import count, pairwise

from proofs_checks.language import terms
from proofs_checks.language.ambiguity import refuse_ambiguity, source
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.limits import MAX_LITERAL_DIGITS, MAX_NESTING, MAX_NODES, Sizes
from proofs_checks.language.scope import Declaration, Scope
from proofs_checks.language.syntax import (
    FUNCTIONS,
    SYNONYMS,
    Misreading,
    Node,
    branches,
    leaves,
    lowered,
    spelt_out,
    syntax_tree,
)
from proofs_checks.language.terms import Sort, Term, all_of, apply, conjuncts, number, subterms, variable

_RELATIONS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_OPERANDS = {"inner": (2,), "if": (3,), "sum": (4,), "integrable": (1, 2)}
_THEOREMS_ONLY = {"mean": "E[...] or P[...]", "integrable": "integrable", "forall": "forall"}


def parse(text: str, scope: Scope | None = None) -> Term:
    """A term or a formula. Raises `ClaimError`, which points at the column."""
    return _Reader(text, _Reading(scope or Scope())).read()


def read_claim(
    statement: str,
    assume: Iterable[str] = (),
    vectors: Iterable[str] = (),
    integers: Iterable[str] = (),
    define: Mapping[str, str] | None = None,
) -> Claim:
    reading = _Reading(Scope().extend(vectors=vectors, integers=integers, define=define))

    def relations(text: str, role: str) -> list[Term]:
        try:
            formula = _Reader(text, reading).read()
        except ClaimError as error:
            raise ClaimError(f"in the {role}, {error}") from None
        if formula.sort != Sort.TRUTH:
            raise ClaimError(f"the {role} {text!r} compares nothing; use one of < <= > >= == !=")
        for term in subterms(formula):
            if term.op in _THEOREMS_ONLY:
                raise ClaimError(f"the {role} uses {_THEOREMS_ONLY[term.op]}, which only a Proof can check")
        return conjuncts(formula) or [formula]

    links = relations(statement, "statement")
    texts = [assume] if isinstance(assume, str) else assume
    assumptions = dict.fromkeys(relation for text in texts for relation in relations(text, "assumption"))
    claim = Claim(tuple(links), tuple(assumptions))
    _refuse_euler(claim)
    return claim


def _refuse_euler(claim: Claim) -> None:
    e = variable("e")
    is_base = any(term.op == "**" and term.args[0] is e for term in subterms(claim.formula))
    is_constrained = any(
        e in term.args[term.op == "**" :] for formula in claim.assumptions for term in subterms(formula)
    )
    if is_base and not is_constrained:
        raise ClaimError(
            "e is a base, and nothing is assumed about it; write exp(x) for Euler's number to the power x, "
            "or for a variable add an assumption such as e > 0"
        )


@dataclass
class _Reading:
    """What all the texts of one claim share."""

    scope: Scope
    is_called: dict[str, bool] = field(default_factory=dict)
    sizes: Sizes = field(default_factory=Sizes)
    visits: Iterator[int] = field(default_factory=count)
    nesting: int = 0


@dataclass(frozen=True)
class _Reader:
    """Reads one text. `bound` holds the parameters and indices in force; a method reads each grammar rule."""

    text: str
    reading: _Reading
    bound: Mapping[str, Term] = field(default_factory=dict)
    expanding: tuple[str, ...] = ()

    def read(self) -> Term:
        try:
            tree = syntax_tree(self.text)
            refuse_ambiguity(tree, self.text)
            return self.term(tree)
        except Misreading as fault:
            raise fault.within(self.text) from None

    def term(self, node: Node) -> Term:
        self.reading.nesting += 1
        try:
            if self.reading.nesting > MAX_NESTING:
                raise ClaimError(f"the nesting is deeper than the limit of {MAX_NESTING}")
            if next(self.reading.visits) > MAX_NODES:
                raise ClaimError(f"written out, the claim is past the limit of {MAX_NODES:,} symbols")
            rule: Callable[[Node], Term] = getattr(self, f"_{node.data}")
            return self.reading.sizes.admit(rule(node))
        except _InDefinition:
            raise
        except ClaimError as error:
            raise Misreading(node.meta.start_pos, str(error)) from None
        finally:
            self.reading.nesting -= 1

    def operands(self, node: Node) -> list[Term]:
        return [self.term(branch) for branch in branches(node)]

    def _start(self, node: Node) -> Term:
        """Commas join relations, and `a, b > 0` says the same of each name."""
        items, parts = branches(node), []
        for i, item in enumerate(items):
            following = next((later for later in items[i:] if later.data != "name"), item)
            if item.data == "name" and following.data in ("chain", "membership"):
                if branches(following)[0].data != "name":
                    raise ClaimError("write one relation for each name in this list")
                item = Node(following.data, [item, *following.children[1:]], following.meta)
            parts.append(self.term(item))
        if len(parts) > 1 and any(part.sort != Sort.TRUTH for part in parts):
            raise ClaimError("a comma can only join relations, as in 'a > 0, b > 0' or 'a, b > 0'")
        return parts[0] if len(parts) == 1 else all_of(*parts)

    def _forall(self, node: Node) -> Term:
        names = [spelt_out(token) for token in leaves(node) if token.type == "NAME"]
        quantified, body = self._binding(
            [self.reading.scope.variable(name) for name in names], branches(node)[0]
        )
        return reduce(lambda inner, each: _apply("forall", each, inner), reversed(quantified), body)

    def _binding(self, wanted: list[Term], body: Node) -> tuple[list[Term], Term]:
        """Reads `body` under new variables, which keep their names unless that would capture another."""
        stand_ins = {v.name: variable(f"{v.name}#{next(self.reading.visits)}", v.sort) for v in wanted}
        term = replace(self, bound={**self.bound, **stand_ins}).term(body)
        chosen = []
        for each in wanted:
            chosen.append(terms.fresh(each, term))
            term = terms.substitute(term, {stand_ins[each.name]: chosen[-1]})
        return chosen, term

    def _implication(self, node: Node) -> Term:
        return _apply("implies", *self.operands(node))

    def _disjunction(self, node: Node) -> Term:
        return _apply("or", *self.operands(node))

    def _conjunction(self, node: Node) -> Term:
        return all_of(_apply("and", *self.operands(node)))

    def _chain(self, node: Node) -> Term:
        pairs = zip(leaves(node), pairwise(self.operands(node)), strict=True)
        return all_of(*(_relation(_RELATIONS.get(sign, str(sign)), *sides) for sign, sides in pairs))

    def _membership(self, node: Node) -> Term:
        (member, low, high), (opening, _, closing) = branches(node), leaves(node)
        if opening == "{" or closing == "}":
            raise ClaimError("only intervals can follow 'in'; write x == 1 or x == 2 for a set")
        inside, parts = self.term(member), []
        if not re.fullmatch(r"[-−–] ?(∞|inf|infty|infinity|oo)", source(self.text, low)):
            parts.append(_apply("<" if opening == "(" else "<=", self.term(low), inside))
        if not re.fullmatch(r"\+? ?(∞|inf|infty|infinity|oo)", source(self.text, high)):
            parts.append(_apply("<" if closing == ")" else "<=", inside, self.term(high)))
        return all_of(*parts)

    def _addition(self, node: Node) -> Term:
        """Left to right; where no operator stands between two operands, they multiply."""
        total = self.term(branches(node)[0])
        for before, child in pairwise(node.children):
            if not isinstance(child, str):
                operator = str(before) if isinstance(before, str) else "*"
                total = self.reading.sizes.admit(_apply(operator, total, self.term(child)))
        return total

    _product = _addition

    def _signed(self, node: Node) -> Term:
        (operand,) = self.operands(node)
        if branches(node)[0].data == "number" and isinstance(operand.value, Fraction):
            return number(-operand.value) if node.children[0] == "-" else operand
        negated = _apply("neg", operand)
        return negated if node.children[0] == "-" else operand

    def _power(self, node: Node) -> Term:
        return _apply("**", *self.operands(node))

    def _superscript(self, node: Node) -> Term:
        exponent = replace(self, text=lowered(leaves(node)[0])).read()
        return _apply("**", *self.operands(node), exponent)

    def _root(self, node: Node) -> Term:
        return _apply("sqrt", *self.operands(node))

    def _inner(self, node: Node) -> Term:
        return _apply(str(node.data), *self.operands(node))

    _floor = _ceil = _inner

    def _group(self, node: Node) -> Term:
        return self.term(branches(node)[0])

    def _bars(self, node: Node) -> Term:
        (inside,) = branches(node)
        if inside.data == "bars" and source(self.text, node).startswith("||"):
            return _apply("norm", *self.operands(inside))
        term = self.term(inside)
        return _apply("norm" if node.children[0] == "‖" or term.sort == Sort.VECTOR else "abs", term)

    def _number(self, node: Node) -> Term:
        text = unicodedata.normalize("NFKC", leaves(node)[0]).replace("⁄", "/")
        exponent = text.lower().partition("e")[2] or "0"
        if len(text) > MAX_LITERAL_DIGITS or len(text) + abs(int(exponent)) > MAX_LITERAL_DIGITS:
            raise ClaimError(f"written out, this number is past the limit of {MAX_LITERAL_DIGITS:,} digits")
        return number(Fraction(text))

    def _truth(self, node: Node) -> Term:
        return terms.TRUE if node.children[0] == "true" else terms.FALSE

    def _infinity(self, node: Node) -> Term:
        raise ClaimError("every variable is finite; ∞ can only end an interval")

    def _mean(self, node: Node) -> Term:
        inside, *time = self.operands(node)
        if (node.children[0] == "P") != (inside.sort == Sort.TRUTH):
            raise ClaimError(
                "E[...] takes a term and P[...] a relation; write E*(...) or P*(...) for a product"
            )
        return _apply("mean", apply("if", inside, 1, 0) if inside.sort == Sort.TRUTH else inside, *time)

    def _name(self, node: Node) -> Term:
        name = spelt_out(leaves(node)[0])
        if name in self.bound:
            return self.bound[name]
        if name == "pi":
            return terms.PI
        self._use(name, is_called=False)
        return self._declared(name, [])

    def _use(self, name: str, is_called: bool) -> None:
        if self.reading.is_called.setdefault(name, is_called) != is_called:
            raise ClaimError(
                f"{name} is used as both a variable and a function; "
                f"write {name}*(...) for a product, or rename the variable"
            )

    def _call(self, node: Node) -> Term:
        typed, arguments = leaves(node)[0], branches(node)
        name = spelt_out(typed)
        declared = self.reading.scope.names.get(name)
        is_declared = declared is not None and len(declared.parameters) > 0
        op = SYNONYMS.get(name, name)
        # A lower-case γ is never the Gamma function.
        if name in self.bound or not (is_declared or (op in FUNCTIONS and typed != "γ")):
            inside = source(self.text, arguments[0], arguments[-1])
            raise ClaimError(
                f"{typed} is not a known function; "
                f"write {typed}*({inside}) for a product, or define {typed}(...)"
            )
        self._use(name, is_called=True)
        if is_declared:
            return self._declared(name, self.operands(node))
        if op in ("min", "max"):
            if len(arguments) < 2:
                raise ClaimError(f"{op} takes two arguments or more")
            return reduce(lambda a, b: self.reading.sizes.admit(_apply(op, a, b)), self.operands(node))
        if len(arguments) not in (counts := _OPERANDS.get(op, (1,))):
            usage = "; write sum(term, t, first, last)" if op == "sum" else ""
            raise ClaimError(f"{op} takes {_arguments(*counts)}, not {len(arguments)}{usage}")
        return self._sum(*arguments) if op == "sum" else _apply(op, *self.operands(node))

    def _sum(self, body: Node, index: Node, *limits: Node) -> Term:
        name = spelt_out(source(self.text, index) if index.data != "name" else leaves(index)[0])
        if index.data != "name" or name == "pi":
            raise ClaimError(f"the index {name} is not a variable; write sum(term, t, first, last)")
        (bound,), term = self._binding([variable(name, Sort.INTEGER)], body)
        ends = [_as_integer(self.term(limit)) for limit in limits]
        for limit, end in zip(limits, ends, strict=True):
            if end.sort != Sort.INTEGER:
                raise ClaimError(
                    f"the limit {source(self.text, limit)} of a sum must be an integer; "
                    "list its variables under integers, or write floor(...)"
                )
        return _apply("sum", bound, term, *ends)

    def _declared(self, name: str, arguments: list[Term]) -> Term:
        declared = self.reading.scope.names.get(name, Declaration("variable"))
        if len(arguments) != len(declared.parameters):
            head = f"{name}({', '.join(declared.parameters)})"
            raise ClaimError(f"{head} takes {_arguments(len(declared.parameters))}, not {len(arguments)}")
        if declared.kind in ("variable", "call"):
            return Term(declared.kind, tuple(arguments), name, declared.sort)
        if name in self.expanding:
            raise ClaimError(f"{name} is defined in terms of itself")
        bound = dict(zip(declared.parameters, arguments, strict=True))
        try:
            body = _Reader(declared.text, self.reading, bound, (*self.expanding, name)).read()
        except _InDefinition:
            raise
        except ClaimError as error:
            raise _InDefinition(f"in the definition of {name}, {error}") from None
        return Term("random", (body, *arguments), name, declared.sort) if declared.kind == "random" else body


class _InDefinition(ClaimError):
    """Already points at its place, in the innermost definition."""


def _arguments(*counts: int) -> str:
    return f"{' or '.join(map(str, counts))} argument{'s' * (counts != (1,))}"


def _as_integer(limit: Term) -> Term:
    """`n**2` and `10**6` are whole numbers, though a power's sort is real."""

    def is_whole(term: Term) -> bool:
        if term.op == "**":
            exponent = term.args[1].value
            return isinstance(exponent, Fraction) and exponent >= 0 and all(map(is_whole, term.args))
        return term.sort == Sort.INTEGER or (
            term.op in ("+", "-", "*", "neg") and all(map(is_whole, term.args))
        )

    return apply("floor", limit) if limit.sort == Sort.REAL and is_whole(limit) else limit


def _relation(op: str, left: Term, right: Term) -> Term:
    """A vector is zero when its norm is."""
    if op in ("==", "!=") and terms.ZERO in (left, right):
        left, right = (apply("norm", side) if side.sort == Sort.VECTOR else side for side in (left, right))
    return _apply(op, left, right)


def _apply(op: str, *operands: Term) -> Term:
    """`terms.apply`, with advice when the sorts do not fit."""
    try:
        return apply(op, *operands)
    except ClaimError as error:
        sorts = {operand.sort for operand in operands}
        if op in ("norm", "inner"):
            advice = "list the vector variables under vectors; for numbers write abs(x) and x*y"
        elif op == "implies":
            advice = "=> joins two relations; 'at least' is >="
        elif Sort.VECTOR in sorts:
            advice = "make a number of a vector with norm(v) or inner(v, w)"
        else:
            advice = "a relation and a number cannot stand in for each other"
        raise ClaimError(f"{error}; {advice}") from None
