"""The Python counterparts of `hsgd check` and `hsgd replay`."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from proofs_checks.checking.claims import check_all, replay_all
from proofs_checks.checking.documents import check_document, is_document, read, replay_document
from proofs_checks.checking.reading import pending, read_file
from proofs_checks.checking.results import Result
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import read_claim


def check(
    statement: str,
    assume: Iterable[str] = (),
    *,
    vectors: Iterable[str] = (),
    integers: Iterable[str] = (),
    define: Mapping[str, str] | None = None,
    random: Iterable[str] = (),
    functions: Iterable[str] = (),
    timeout: float = 10,
    best: str | None = None,
) -> Result:
    """Proves or refutes a claim, in at most `timeout` seconds. A malformed one raises `ClaimError`.

    >>> check("log(1 + x) <= x", ["x > -1"]).verdict == "proved"
    True
    """
    claim = read_claim(statement, assume, vectors, integers, define, random=random, functions=functions)
    (result,) = check_all([pending(claim)], timeout, best=best)
    if result.verdict == "error":
        raise ClaimError(result.reason)
    return result


def check_file(
    path: str | PathLike[str], *, timeout: float = 10, context: str | PathLike[str] | None = None
) -> tuple[Result, ...]:
    """Checks a claims file, a proof document or a paper on all cores.

    What is malformed has the verdict `error`. `context` supplies what the prose of a paper leaves out.
    """
    if is_document(Path(path)):
        return check_document(
            Path(path), timeout, read(Path(path), Path(context) if context else None)
        ).results
    return tuple(check_all(read_file(Path(path)), timeout))


def replay(
    path: str | PathLike[str], folder: str | PathLike[str], *, context: str | PathLike[str] | None = None
) -> tuple[Result, ...]:
    """Checks a file against the certificates that `hsgd check --save` wrote, without searching."""
    if is_document(Path(path)):
        return replay_document(Path(path), Path(folder), context=Path(context) if context else None).results
    return tuple(replay_all(read_file(Path(path)), Path(folder)))


def assert_claim(
    statement: str,
    assume: Iterable[str] = (),
    *,
    vectors: Iterable[str] = (),
    integers: Iterable[str] = (),
    define: Mapping[str, str] | None = None,
    random: Iterable[str] = (),
    functions: Iterable[str] = (),
    timeout: float = 10,
    expect: str = "proved",
) -> Result:
    """`check` for tests: any verdict but `expect` raises an AssertionError that shows the witness."""
    __tracebackhide__ = True
    result = check(
        statement,
        assume,
        vectors=vectors,
        integers=integers,
        define=define,
        random=random,
        functions=functions,
        timeout=timeout,
    )
    if result.verdict != expect:
        raise AssertionError(f"expected {expect}, but the claim is {result}")
    return result
