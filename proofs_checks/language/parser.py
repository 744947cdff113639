"""Text to terms and claims."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace

from proofs_checks.language.builder import Builder, InDefinition, Reading
from proofs_checks.language.claims import Claim, refuse_inner_orders
from proofs_checks.language.confusions import EULER, confusions, doubts, lookalikes, may_be_euler, misspelt
from proofs_checks.language.errors import ClaimError, Misreading
from proofs_checks.language.inference import Slot, Sorts, View, sequences, with_sorts
from proofs_checks.language.names import GRADIENT, spelling_key
from proofs_checks.language.proofs.sentences import Source, read_sentence
from proofs_checks.language.scope import Declaration, Mention, Scope, listed, vetted
from proofs_checks.language.slips import hidden_parameter, in_claim, side_conditions, symbol_names
from proofs_checks.language.syntax.tree import Node
from proofs_checks.language.syntax.vocabulary import may_be_function
from proofs_checks.language.terms import INDEXED, Sort, Term, conjuncts, subterms, surely

# Without one of these, and with no declaration, every name is real, and inference can be skipped.
_MAY_SHOW_SORTS = re.compile(r"[^ -~]|\|\||[_,[]|\.\.|norm")


def parse(text: str, scope: Scope | None = None) -> Term:
    """A term or a formula, in which a name that `scope` lacks is a real variable. Raises `ClaimError`."""
    scope = scope or Scope()
    try:
        tree, doubted = vetted(text)
        if doubted:
            seen = set(scope.spellings.values())
            for mention, doubt in doubts(list(scope.mentions(tree)), seen):
                raise Misreading(mention.node.start, doubt)
        return Builder(text, Reading(scope)).term(tree)
    except Misreading as fault:
        raise fault.within(text) from None


def read_claim(
    statement: str,
    assume: Iterable[str] = (),
    vectors: Iterable[str] = (),
    integers: Iterable[str] = (),
    define: Mapping[str, str] | None = None,
    *,
    random: Iterable[str] = (),
    functions: Iterable[str] = (),
    shared: Scope | None = None,
) -> Claim:
    """`shared` is what the claim's file declares. A name that nothing declares has its sort from its use."""
    texts = [statement, *([assume] if isinstance(assume, str) else assume)]
    if any("\\" in text or "$" in text for text in texts):
        from proofs_checks.language.tex.claims import from_latex

        plain = from_latex(texts, listed(functions))
        texts, vectors, integers = (
            plain.texts,
            listed(vectors) + plain.vectors,
            listed(integers) + plain.integers,
        )
    shared = shared or Scope()
    reader = _ClaimReader(shared.extend(vectors=vectors, integers=integers, define=define))
    own = reader.scope.names.keys() - shared.names.keys()
    reader.find_names(texts[0], [each for text in texts[1:] for each in _spelt_classes(text)])
    reader.find_symbols(listed(functions), listed(random))
    reader.refuse_confusions()
    reader.find_sorts()
    claim = reader.claim()
    used = {part for mention in reader.mentions for part in (mention.name.rstrip("_"), *mention.bound)}
    used |= {mention.node.text for mention in reader.mentions}
    refuse_misspelt(own - used, {each.name for each in claim.variables if each.sort == Sort.REAL} - own)
    return claim


def refuse_misspelt(unused: Iterable[str], undeclared: Set[str]) -> None:
    """Raises `ClaimError` if a declared name that nothing uses resembles a variable that nothing declares."""
    for name in sorted(unused):
        if meant := misspelt(name, sorted(undeclared)):
            raise ClaimError(f"{name} is declared, but the claim says {meant}; spell them alike")


@dataclass(frozen=True)
class _Text:
    """A statement, an assumption, or the body of the definition `role`."""

    role: str
    text: str
    tree: Node
    is_own: bool = True  # and not the condition of a quantifier over the statement


@contextmanager
def _within(role: str, text: str) -> Iterator[None]:
    try:
        yield
    except Misreading as fault:
        raise ClaimError(f"in the {role}, {fault.within(text)}") from None
    except InDefinition as error:
        raise ClaimError(f"in the {role}, {error}") from None


def _spelt_classes(assumption: str) -> list[str]:
    """`F is convex` as its formulas."""
    if " is " not in assumption and " are " not in assumption:
        return [assumption]
    lines = read_sentence(Source("", f"Assume {assumption}", ((0, 1),)))
    if lines[0].topic == "set":
        raise ClaimError("a set needs a .proof file")
    if not lines[0].topic:
        return [assumption]
    if any(node.start < len(line.source.text) for line in lines for node in line.quantifiers):
        raise ClaimError(f"in {assumption!r}: give the class and what has a quantifier as two assumptions")
    return [
        line.written.removeprefix(line.source.text) or line.tree.source(line.text)
        for line in lines
        if line.tree
    ]


def _slips(assumption: _Text, formula: Term) -> Iterator[str]:
    tree, inside = assumption.tree, formula
    yield from hidden_parameter(tree, formula)
    while tree.kind == "forall":
        names = []
        for node in tree.indices:
            names.append((node, inside.args[0]))
            inside = inside.args[1]
        yield from side_conditions(assumption.text, names, tree.args[:-1], formula)
        tree, inside = tree.args[-1], inside.args[1] if tree.args[:-1] else inside


def _text(role: str, text: str) -> _Text:
    with _within(role, text):
        return _Text(role, text, vetted(text)[0])


class _ClaimReader:
    """Each method adds what it finds to `scope`."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self._declared = scope, scope.names
        self.mentions: dict[Mention, _Text] = {}
        self._texts: list[_Text] = []
        self._definitions: list[_Text] = []
        self._sorts: dict[Node, Sort] = {}

    def find_names(self, statement: str, assume: Iterable[str]) -> None:
        self._texts = [_text("statement", statement), *(_text("assumption", text) for text in assume)]
        self._gather()
        while found := sequences(self.mentions, self.scope) - self.scope.sequences:
            self.scope = self.scope.with_sequences(found)
            self._gather()
        # A quantifier over the whole statement gives assumptions, so that a witness can show its variables.
        while (whole := self._texts[0]).tree.kind == "forall":
            *conditions, body = (replace(whole, tree=part) for part in whole.tree.args)
            self._texts = [
                body,
                *self._texts[1:],
                *(replace(each, role="assumption", is_own=False) for each in conditions),
            ]

    def _gather(self) -> None:
        """The mentions in the claim, and in the definitions that it reaches."""
        self.mentions, self._definitions = {}, []
        waiting: list[tuple[_Text, tuple[str, ...]]] = [(text, ()) for text in self._texts]
        reached = set()
        for text, parameters in waiting:
            for mention in self.scope.mentions(text.tree):
                if mention.name not in parameters:
                    self.mentions[mention] = text
                declared = self.scope.names.get(mention.name)
                if declared and declared.kind == "definition" and mention.name not in reached:
                    reached.add(mention.name)
                    self._definitions.append(
                        _text(f"definition of {mention.name.rstrip('_')}", declared.text)
                    )
                    waiting.append((self._definitions[-1], declared.parameters))

    def find_symbols(self, functions: list[str], random: list[str]) -> None:
        """Declares the sequences, the unknown functions and the random names."""
        given, drawn = ({self.scope.symbol(name) for name in names} for names in (functions, random))
        gradients = {mention.name for mention in self.mentions if mention.name.startswith(GRADIENT)}
        for name in (name.removeprefix(GRADIENT) for name in sorted(gradients)):
            if (
                name in self._declared
                and self._declared[name].kind == "definition"
                and GRADIENT + name not in self._declared
            ):
                raise ClaimError(
                    f"the gradient of a defined function is not worked out; define {GRADIENT}{name}(y) too"
                )
        differentiated = gradients | {name.removeprefix(GRADIENT) for name in gradients}
        variables = {mention.name for mention in self.mentions if mention.node.kind == "name"}
        points: dict[str, set[str]] = defaultdict(set)  # the lone names that each name is applied to
        for mention in self.mentions:
            points[mention.name].update(arg.text for arg in mention.node.args if arg.kind == "name")
        found: dict[str, Declaration] = {}
        for mention in self.mentions:
            name, node, count = mention.name, mention.node, len(mention.operands)
            declared = self.scope.names.get(name, Declaration("variable"))
            if name in found or name in mention.bound or declared.kind != "variable":
                continue
            is_evident = count > 1 or any(
                self.scope.spelt(arg) in mention.bound for arg in node.args if arg.kind == "name"
            )
            is_evident |= name in ("f", "g", "h", "F") and len(points[name]) > 1
            is_function = is_evident and name not in variables and may_be_function(name, count)
            if name in drawn:
                found[name] = Declaration.of_symbol(name, declared.sort, mention, "t0" if count else "0")
            elif count > len(node.args) or (count and (name in given | differentiated or is_function)):
                found[name] = Declaration.of_symbol(name, declared.sort, mention)
        refuse_misspelt(
            (given | drawn) - {mention.name for mention in self.mentions}, variables - given - drawn
        )
        if found:
            self.scope = replace(self.scope, names={**self.scope.names, **found})
            self._declared = {
                **self._declared,
                **{name: found[name] for name in found.keys() & (given | drawn)},
            }

    def refuse_confusions(self) -> None:
        texts = [*self._texts, *self._definitions]
        for _, message in lookalikes(text.text for text in texts):
            raise ClaimError(message)
        assumed = {mention.name for mention, text in self.mentions.items() if text.role == "assumption"}
        for mention, message in confusions(list(self.mentions), self._declared, assumed):
            self._refuse(mention, message)
        for mention in self.mentions:
            if mention.name == "e" and "e" not in mention.bound and "e" not in self._declared:
                assumptions = [text.tree for text in texts if text.role == "assumption"]
                if may_be_euler([text.tree for text in texts if text.role != "assumption"], assumptions):
                    self._refuse(mention, EULER)
                break

    def _refuse(self, mention: Mention, message: str) -> None:
        with _within(self.mentions[mention].role, self.mentions[mention].text):
            raise Misreading(mention.node.start, message)

    def find_sorts(self) -> None:
        texts = [*self._texts, *self._definitions]
        if not self.scope.names and not any(_MAY_SHOW_SORTS.search(each.text) for each in texts):
            return
        known = {mention.name: self.scope.names.get(mention.name) for mention in self.mentions}
        slots = {name: Slot.of(each.sort) for name, each in known.items() if each and each.sort != Sort.REAL}
        sorts, view = Sorts(), View(self.scope, slots)
        for text in self._texts:
            sorts.read(text.tree, view)
        sorts.finish()
        inferred = {
            name: with_sorts(name, declared or Declaration("variable"), slots, known)
            for name, declared in known.items()
            if name in slots
            and (slots[name].sort != Sort.REAL or declared)
            and not (declared and declared.kind == "definition")
        }
        if inferred:
            self.scope = replace(self.scope, names={**self.scope.names, **inferred})
        self._sorts = {node: slot.sort for node, slot in sorts.binders.items()}

    def claim(self) -> Claim:
        reading, parts = Reading(self.scope, self._sorts), []
        for each in self._texts:
            with _within(each.role, each.text):
                formula = Builder(each.text, reading).term(each.tree)
            if formula.sort != Sort.TRUTH:
                raise ClaimError(
                    f"the {each.role} {each.text!r} compares nothing; use one of < <= > >= == !="
                )
            for advice in _slips(each, formula) if each.role == "assumption" else ():
                raise ClaimError(f"in the assumption {each.text!r}: {advice}")
            found = conjuncts(formula) or [formula]
            # As in a document, what is assumed of a random term holds on every path.
            parts.append(list(map(surely, found)) if each.role == "assumption" and each.is_own else found)
        claim = Claim(tuple(parts[0]), tuple(dict.fromkeys(part for each in parts[1:] for part in each)))
        refuse_inner_orders(claim.links, claim.assumptions)
        if any(
            node.kind in ("mean", "range") or node.text in ("integrable", "surely")
            for each in (*self._texts, *self._definitions)
            for node in each.tree.walk()
        ):
            self._refuse_idle_names(claim)
        if symbol_names(claim.formula):
            for advice in in_claim(claim):
                raise ClaimError(advice)
        return claim

    def _refuse_idle_names(self, claim: Claim) -> None:
        found = [term for formula in (*claim.links, *claim.assumptions) for term in subterms(formula)]
        ops = {term.op for term in found}
        if ops & {"mean", "integrable", "surely"} and "random" not in ops:
            raise ClaimError(
                "the claim takes a mean, but nothing in it is random; list the random names under random"
            )
        typed = {
            spelling_key(mention.name)
            for mention, text in self.mentions.items()
            if text.role in ("statement", "assumption") and mention.name not in mention.bound
        }
        for index in (term.args[0].name for term in found if term.op in INDEXED):
            name = index.removesuffix("'")
            if (
                name != index
                and name in {each.name for each in claim.variables}
                and spelling_key(name) not in typed
            ):
                raise ClaimError(
                    f"a definition uses {name}, which a sum over {name} does not reach; "
                    f'give the definition a parameter, as in "eta({name})"'
                )
