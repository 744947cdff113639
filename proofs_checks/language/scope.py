"""What the names in a text stand for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.syntax import FUNCTIONS, Misreading, branches, spelt_out, syntax_tree
from proofs_checks.language.terms import Sort, Term, variable

Kind = Literal["variable", "definition", "call", "random"]


@dataclass(frozen=True)
class Declaration:
    """`text` is a definition's body, or the time at which a random symbol is known."""

    kind: Kind
    sort: Sort = Sort.REAL
    parameters: tuple[str, ...] = ()
    text: str = ""


@dataclass(frozen=True)
class Scope:
    """A name that is not declared is a real variable."""

    names: Mapping[str, Declaration] = field(default_factory=dict)

    def extend(
        self,
        *,
        vectors: Iterable[str] = (),
        integers: Iterable[str] = (),
        define: Mapping[str, str] | None = None,
        functions: Mapping[str, str] | None = None,
        random: Mapping[str, tuple[str, str]] | None = None,
    ) -> Scope:
        """A larger scope.

        `define={"gap(y)": "F(y) - F(z)"}` gives bodies, `functions={"F(y)": "real"}` result sorts, and
        `random={"g(t)": ("vector", "t")}` a result sort and the time at which the value is known.
        """
        names = dict(self.names)

        def declare(head: str, kind: Kind, sort: str, text: str = "") -> None:
            name, parameters = _read_head(head)
            if sort not in list(Sort):
                raise ClaimError(f"{head} has the sort {sort!r}; choose from {', '.join(Sort)}")
            if kind == "variable" and parameters:
                raise ClaimError(f"{head!r} is not a name; list each variable by itself, like 'x'")
            if name == "pi" or (parameters and name in FUNCTIONS - {"gamma"}):
                raise ClaimError(f"{name} is built in; choose another name")
            declaration = Declaration(kind, Sort(sort), parameters, text)
            if names.setdefault(name, declaration) != declaration:
                raise ClaimError(f"{name} is declared in two ways; keep one")

        for heads, sort in ((vectors, Sort.VECTOR), (integers, Sort.INTEGER)):
            for head in (heads if isinstance(heads, str) else " ".join(heads)).replace(",", " ").split():
                declare(head, "variable", sort)
        for head, body in (define or {}).items():
            declare(head, "definition", Sort.REAL, body)
        for head, result in (functions or {}).items():
            declare(head, "call", result)
        for head, (result, time) in (random or {}).items():
            declare(head, "random", result, time)
        return Scope(names)

    def variable(self, name: str) -> Term:
        return variable(name, self.names[name].sort if name in self.names else Sort.REAL)


def _read_head(head: str) -> tuple[str, tuple[str, ...]]:
    """`clip(v, tau)` as its name and parameters."""
    refusal = ClaimError(f"cannot declare {head!r}; write a name, or a name with parameters like f(x, y)")
    try:
        node, *rest = branches(syntax_tree(head))
    except Misreading:
        raise refusal from None
    arguments = branches(node)
    if rest or node.data not in ("name", "call") or any(argument.data != "name" for argument in arguments):
        raise refusal
    parameters = tuple(spelt_out(str(argument.children[0])) for argument in arguments)
    if len(set(parameters)) < len(parameters) or "pi" in parameters:
        raise ClaimError(f"the parameters of {head!r} must be different variables")
    return spelt_out(str(node.children[0])), parameters
