"""Tokens to a syntax tree, by recursive descent. From the loosest to the tightest:

    list        formula, formula, ...
    formula     logic [for QUANTIFIER]
    logic       comparisons joined by <=>, =>, or, and; each may follow not, or forall NAMES:
    comparison  addition (RELATION addition)*  |  addition in INTERVAL  |  addition in SET
    addition    product ((+ | -) product)*
    product     power ((* | / | nothing) power)*
    power       (+ | -)* atom [!] [^ power]
    atom        a number, name, call, mean, bracket, root, or sum_{t=a}^b product

What a bracket, a bar or a `<` means depends on the spaces and the tokens around it, which is why no parser
generator is used. The tree records what was typed; `ambiguity` vets it, and `builder` gives it a meaning.
"""

from __future__ import annotations

import re
from itertools import pairwise

from proofs_checks.language.errors import Misreading
from proofs_checks.language.limits import MAX_CHARACTERS, MAX_NESTING
from proofs_checks.language.syntax.tokens import CLOSING, Token, tokenise
from proofs_checks.language.syntax.tree import Node, said_of
from proofs_checks.language.syntax.vocabulary import FUNCTIONS, RANGES, VARIABLE_FUNCTIONS

_CONNECTIVES = ("iff", "implies", "or", "and")
_BRACKETS = ("(", "[", "{")
_STARTS_FACTOR = frozenset({"number", "name", "inf", "bar", "√", "∑", "∏", *CLOSING})
_ADVICE = {
    "!": "'not equal' is !=, and a factorial follows its number, as in n!",
    "_": "a subscript follows a name, as in x_t or x_{t+1}, and comes before a power",
    "..": "dots are not read; write sum(term, t, first, last)",
    "relation": "the relations are < <= > >= == !=",
    ",": "a decimal takes a point, as in 0.5; a comma only parts arguments",
    "*": "a name with a star is x_star",
    "^": "put what is raised in brackets; a name with a star is x_star",
}


def syntax_tree(text: str) -> Node:
    """Raises `Misreading`."""
    grammar = Grammar(text)
    return grammar.finished(grammar.formulas())


class Grammar:
    """Reads `text[start:end]` from left to right. Each public method reads one rule."""

    def __init__(self, text: str, start: int = 0, end: int | None = None) -> None:
        if len(text) > MAX_CHARACTERS:
            limit = f"the text is longer than the limit of {MAX_CHARACTERS:,} characters"
            raise Misreading(MAX_CHARACTERS, limit)
        self._text, self._tokens = text, tokenise(text, start, end)
        self._place, self._nesting = 0, 0
        self.next = self._tokens[0]

    def finished(self, node: Node) -> Node:
        self._expect("end")
        return node

    def accept(self, kind: str) -> bool:
        found = self.next.kind == kind
        if found:
            self._take()
        return found

    def formulas(self) -> Node:
        """A quantifier at the end covers the whole list."""
        items = [self._logic()]
        while self.accept(","):
            items.append(self._logic())
        return self._quantified(_joined("list", items))

    def formula(self) -> Node:
        return self._quantified(self._logic())

    def quantifier(self, body: Node) -> Node:
        """What follows 'for': `all y, z`, `t >= 0`, `t = 1..T` or `some n = 1..T`, then `with CONDITION`."""
        word = self.next.text.lower()
        if word in ("all", "every", "each", "any", "some"):
            self._take()
        names, conditions = self._bound_names()
        if self.accept("with"):
            conditions.append(self._logic())
            while self.accept(","):
                conditions.append(self._logic())
        kind = "exists" if word == "some" else "forall"
        return Node(kind, body.start, self._end, "for", (*conditions, body), indices=tuple(names))

    def _quantified(self, body: Node) -> Node:
        count = 0
        while self.accept("for"):
            body = self.quantifier(body)
            self._limit_nesting(count := count + 1)
        return body

    def _bound_names(self) -> tuple[list[Node], list[Node]]:
        """In `y, z in X, t = 1..T`, the names and the conditions on them."""
        names: list[Node] = []
        conditions: list[Node] = []
        waiting: list[Node] = []
        while True:
            item = self._span(self._comparison())
            own = [item] if item.kind == "name" else _ranging(item)
            if not own or any(name.kind != "name" or name.indices for name in own):
                raise Misreading(item.start, "write for all y, z, or for t >= 0, or for t = 1..T")
            names += own
            if item.kind == "name":
                waiting.append(item)
            else:
                conditions += [*(said_of(name, item) for name in waiting), item]
                waiting = []
            if self.next.kind == "and":
                raise Misreading(self.next.start, "write 'with' before a condition, or a comma before a name")
            if not self.accept(","):
                return names, conditions

    def _span(self, item: Node) -> Node:
        """`t = 1..T`, also as `t = 1, ..., T`, if `item` is its beginning."""
        if item.signs != ("==",):
            return item
        if self.next.kind == "," and self._peek().kind == "..":
            self._take()
        self._expect("..")
        self.accept(",")
        return Node("span", item.start, (last := self._addition()).end, args=(*item.args, last))

    def _logic(self) -> Node:
        parts, words = [self._comparison()], []
        while self.next.kind in _CONNECTIVES:
            words.append(self._take().kind)
            parts.append(self._comparison())
        return _grouped(parts, words) if words else parts[0]

    def _comparison(self) -> Node:
        first = self.next
        if first.kind in ("not", "forall"):
            return self._prefixed()
        sides, signs = [self._addition()], []
        if self.next.text.lower() in ("in", "∈"):
            return self._membership(sides[0])
        while self.next.kind == "relation":
            signs.append(self._relation())
            sides.append(self._addition())
        return _joined("chain", sides, signs)

    def _prefixed(self) -> Node:
        word = self._take()
        self._nesting += 1
        self._limit_nesting()
        if word.kind == "not":
            node = Node("not", word.start, (body := self._comparison()).end, args=(body,))
        else:
            names, conditions = self._bound_names()
            self._expect(":")
            body = self.formula()
            node = Node("forall", word.start, body.end, "forall", (*conditions, body), indices=tuple(names))
        self._nesting -= 1
        return node

    def _relation(self) -> str:
        before, sign = self._tokens[self._place - 1], self._take()
        if sign.text == "!=" and before.end == sign.start and self._text[sign.start] == "!":
            has_factorial = any(token.kind == "!" for token in self._tokens)
            if has_factorial or (before.kind == self.next.kind == "number"):
                raise Misreading(sign.start, "write n! = m for a factorial, or n != m for 'not equal'")
        return sign.text

    def _membership(self, member: Node) -> Node:
        self._take()
        if self.next.kind == "name":
            space = self._take()
            return Node("element", member.start, space.end, space.text, (member,))
        opening = self._take()
        if opening.kind not in ("(", "["):
            raise Misreading(
                opening.start, "only intervals can follow 'in'; write x == 1 or x == 2 for a set"
            )
        low = self._addition()
        self._expect(",")
        high = self._addition()
        if self.next.kind not in (")", "]"):
            raise self._unexpected()
        signs = ("<" if opening.kind == "(" else "<=", "<" if self._take().kind == ")" else "<=")
        return Node("interval", member.start, self._end, args=(member, low, high), signs=signs)

    def _addition(self) -> Node:
        parts, signs = [self._product()], []
        while self.next.kind in ("+", "-"):
            signs.append(self._take().kind)
            parts.append(self._product())
        return _joined("addition", parts, signs)

    def _product(self) -> Node:
        factors, signs = [self._power()], []
        while True:
            kind = self.next.kind
            if kind in ("*", "/"):
                signs.append(self._take().kind)
            elif (
                kind in _STARTS_FACTOR and self.next.text not in ("In", "IN")
            ) or self._opens_inner_product():
                signs.append("")
            else:
                return _joined("product", factors, signs)
            factors.append(self._power())

    def _opens_inner_product(self) -> bool:
        """After an operand, `<` opens one only where the spaces say so: `2<u, v> - 1`, but `0<x, y>-1`."""
        if self.next.text != "<" or self._peek().start != self.next.end:
            return False
        depth = commas = 0
        for i in range(self._place + 1, len(self._tokens) - 1):
            before, token, after = self._tokens[i - 1 : i + 2]
            depth += (token.kind in CLOSING) - (token.kind in CLOSING.values())
            commas += depth == 0 and token.kind == ","
            if depth < 0 or token.kind == "relation" or token.kind in _CONNECTIVES:
                is_free = after.start > token.end or after.kind not in ("+", "-", *_STARTS_FACTOR)
                return (depth, commas, token.text, before.end) == (0, 1, ">", token.start) and is_free
        return False

    def _power(self) -> Node:
        self._nesting += 1
        self._limit_nesting()
        first = self.next
        if first.kind in ("+", "-"):
            self._take()
            node = Node("signed", first.start, (operand := self._power()).end, first.kind, (operand,))
        else:
            node = self._atom()
            if self.accept("!"):
                node = Node("factorial", node.start, self._end, args=(node,))
            if self.next.kind == "^":
                exponent = self._exponent()
                node = Node("power", node.start, exponent.end, args=(node, exponent))
        self._nesting -= 1
        return node

    def _exponent(self) -> Node:
        return self._bracket() if self._take().text == "raised" else self._power()

    def _atom(self) -> Node:
        token = self.next
        if token.kind == "name":
            return self._named()
        if token.kind in _BRACKETS:
            return self._bracket()
        if token.text == "1" and self._peek().kind in ("{", "[") and self._peek().start == token.end:
            self._take()
            return Node("indicator", token.start, (event := self._bracket()).end, args=(event,))
        if token.kind in ("number", "inf", "true", "false"):
            return Node(token.kind, token.start, self._take().end, token.text)
        if token.kind in ("∑", "∏"):
            return self._range(self._take())
        if token.text in ("And", "Or", "Implies") and self._peek().kind == "(":
            self._take()
            return Node(token.kind, token.start, (inside := self._bracket()).end, args=inside.args)
        if self.accept("√"):
            self._limit_nesting(1)
            self._nesting += 1
            radicand = self._atom()
            self._nesting -= 1
            return Node("root", token.start, radicand.end, args=(radicand,))
        if token.kind in ("bar", "⌊", "⌈", "⟨") or token.text == "<":
            return self._enclosed()
        raise self._unexpected("a term")

    def _enclosed(self) -> Node:
        opening = self._take()
        inside = [self._addition()]
        kind = {"bar": "bars", "⌊": "floor", "⌈": "ceil"}.get(opening.kind, "inner")
        if kind == "inner":
            if not self.accept(","):
                raise Misreading(opening.start, f"unexpected {opening.text!r}; an inner product is <u, v>")
            inside.append(self._addition())
        if opening.text != "<":
            self._expect(CLOSING.get(opening.kind, "end bar"))
        elif (closing := self._take()).text != ">":
            raise Misreading(closing.start, "an inner product ends in > and then a space, as in <u, v> = 0")
        if kind == "bars" and self.next.kind == "_":
            mark = self._take()
            if self._limit().source(self._text).strip("{}") not in ("2", "₂"):
                raise Misreading(mark.start, "only the Euclidean norm is read; write |v|")
        return Node(kind, opening.start, self._end, opening.text, tuple(inside))

    def _bracket(self) -> Node:
        """A group, or with commas a tuple."""
        opening = self._take()
        items = [self.formula()]
        while self.accept(","):
            items.append(self.formula())
        self._close(opening)
        return Node(
            "group" if len(items) == 1 else "tuple", opening.start, self._end, opening.kind, tuple(items)
        )

    def _close(self, opening: Token) -> None:
        if self.next.kind in (")", "]", "}") and self.next.kind != CLOSING[opening.kind]:
            raise Misreading(self.next.start, f"{opening.text} is closed by {self.next.text}")
        self._expect(CLOSING[opening.kind])

    def _named(self) -> Node:
        token = self._take()
        node = Node("name", token.start, token.end, token.text)
        if self.next.kind == "_" and self.next.start == token.end:
            if token.text in RANGES and self._has_range():
                return self._range(token)
            self._subscripts(node)
        typed = self._text[token.start : token.end]
        is_function = node.text in FUNCTIONS and typed != "γ"
        if self.next.kind == "^" and is_function and (typed == "Γ" or node.text not in VARIABLE_FUNCTIONS):
            return self._function_power(node)
        if self.next.kind == "[" and re.fullmatch(r"(E|P|Pr)(_\w+)?", node.text):
            return self._mean(node.as_indexed() or node)
        is_called = self.next.kind in _BRACKETS and (self.next.start == node.end or is_function)
        return self._call(node) if is_called and node.text != "pi" else node

    def _subscripts(self, node: Node) -> None:
        """`x_{max}` and `x_{t}` are `x_max` and `x_t`; any other subscripts are kept as terms."""
        self._take()
        if self.next.kind not in ("{", "("):
            raise Misreading(self.next.start, _ADVICE["_"])
        inside = self._bracket()
        first, node.end = inside.args[0], inside.end
        if inside.kind == "group" and first.kind in ("name", "number", "inf") and first.text.isalnum():
            node.text += f"_{first.text}"
        else:
            node.indices = inside.args

    def _call(self, name: Node) -> Node:
        if self._text[name.start : name.end] == "gamma" and self.next.start > name.end:
            raise Misreading(name.start, "write gamma(...) for the function, or gamma*(...) for a product")
        inside = self._bracket()
        call = Node("call", name.start, inside.end, name.text, inside.args, (inside.text,), name.indices)
        return _as_range(call) if name.text in RANGES and name.text not in ("min", "max") else call

    def _function_power(self, name: Node) -> Node:
        """`sin^2(x)` is `sin(x)^2`."""
        self._take()
        exponent = self._limit() if self.next.kind not in ("+", "-") else None
        if exponent is None or any(part.kind == "signed" for part in exponent.walk()):
            advice = f"write 1/{name.text}(...) for a reciprocal, or the inverse function by its own name"
            raise Misreading(name.start, advice)
        if self.next.kind not in _BRACKETS:
            advice = f"write {name.text}(...)^{exponent.source(self._text)}"
            raise Misreading(name.start, "write exp(...)" if name.text == "exp" else advice)
        call = self._call(name)
        return Node("power", name.start, call.end, args=(call, exponent))

    def _mean(self, name: Node) -> Node:
        opening = self._take()
        inside = [self.formula()]
        if not name.indices and self.accept("given"):
            inside.append(self._addition())
        self._close(opening)
        return Node("mean", name.start, self._end, name.text[0], tuple(inside), indices=name.indices)

    def _has_range(self) -> bool:
        """Whether the subscript that follows holds a relation, as that of `max_{t=1}` does."""
        for token in self._tokens[self._place :]:
            if token.kind in ("relation", "in", "}"):
                return token.kind != "}"
        return False

    def _range(self, word: Token) -> Node:
        """`sum_{t=1}^T BODY`; the limits may also be `{t=1..T}` or `{1<=t<=T}`."""
        advice = Misreading(word.start, f"write {word.text}_{{t=1}}^T before the term")
        if not (self.accept("_") and self.accept("{")):
            raise advice
        below = self._comparison()
        if self.next.kind != "}":
            below = self._span(below)
        self._expect("}")
        if below.kind == "span":
            index, first, last = below.args
        elif below.signs == ("<=", "<=") and below.kind == "chain":
            first, index, last = below.args
        elif below.signs == ("==",) and self.accept("^"):
            (index, first), last = below.args, self._limit()
            if last.kind != "group" and self.next.start == last.end and self.next.kind not in _BRACKETS:
                raise Misreading(
                    last.start, "put the upper limit in braces, as in ^{T-1}, or a space after it"
                )
        else:
            raise advice
        if index.kind != "name" or index.indices:
            raise advice
        body = self._product()
        return Node("range", word.start, body.end, RANGES[word.text], (body, first, last), indices=(index,))

    def _limit(self) -> Node:
        """A bracket, or one token, which is never called."""
        if self.next.kind in _BRACKETS:
            return self._bracket()
        if self.next.kind not in ("name", "number", "inf"):
            raise self._unexpected("a term")
        token = self._take()
        return Node(token.kind, token.start, token.end, token.text)

    @property
    def _end(self) -> int:
        return self._tokens[self._place - 1].end

    def _peek(self) -> Token:
        return self._tokens[min(self._place + 1, len(self._tokens) - 1)]

    def _take(self) -> Token:
        token = self.next
        if token.kind != "end":
            self._place += 1
            self.next = self._tokens[self._place]
        return token

    def _expect(self, kind: str) -> None:
        if not self.accept(kind):
            raise self._unexpected(
                "a closing bracket" if kind in ("end bar", *CLOSING.values()) else repr(kind)
            )

    def _limit_nesting(self, more: int = 0) -> None:
        if self._nesting + more > MAX_NESTING:
            raise Misreading(self.next.start, f"the nesting is deeper than the limit of {MAX_NESTING}")

    def _unexpected(self, wanted: str = "a closing bracket") -> Misreading:
        token = self.next
        if token.kind == "end":
            return Misreading(token.start, f"the text ends where {wanted} should follow")
        advice = f"; {_ADVICE[token.kind]}" if token.kind in _ADVICE else ""
        if token.text.isalpha() and token.kind not in ("name", "^", "_"):
            advice = "; the word is reserved"
        return Misreading(
            token.start, f"unexpected {self._text[token.start : token.end] or token.kind!r}{advice}"
        )


def _as_range(call: Node) -> Node:
    """`sum(term, t, first, last)`, and SymPy's `Sum(term, (t, first, last), ...)`, innermost first."""
    node, *rest = call.args
    ranges = [each.args for each in rest] if all(each.kind == "tuple" for each in rest) else [tuple(rest)]
    if not ranges or any(len(each) != 3 or each[0].kind != "name" or each[0].indices for each in ranges):
        return call
    for index, first, last in ranges:
        node = Node(
            "range", call.start, call.end, RANGES[call.text], (node, first, last), call.signs, (index,)
        )
    return node


def _ranging(condition: Node) -> list[Node]:
    """What ranges in a quantifier's condition: t in `t >= 0` and in `1 <= t <= T`."""
    if condition.kind == "chain" and len(condition.args) > 2:
        return list(condition.args[1:-1])
    return list(condition.args[:1]) if condition.kind in ("chain", "interval", "element", "span") else []


def _joined(kind: str, parts: list[Node], signs: list[str] | None = None) -> Node:
    if len(parts) == 1:
        return parts[0]
    return Node(kind, parts[0].start, parts[-1].end, args=tuple(parts), signs=tuple(signs or ()))


def _grouped(parts: list[Node], words: list[str]) -> Node:
    """`parts`, with a connective of `words` between each two, split at the loosest."""
    if not words:
        return parts[0]
    loosest = min(words, key=_CONNECTIVES.index)
    cuts = [0, *(i + 1 for i, word in enumerate(words) if word == loosest), len(parts)]
    return _joined(loosest, [_grouped(parts[a:b], words[a : b - 1]) for a, b in pairwise(cuts)])
