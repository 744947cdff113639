"""Hypothesis strategies drawn from the declared domains. Import them as `tests.theory.strategies`."""

from fractions import Fraction

from hypothesis import reject
from hypothesis import strategies as st

from hsgd_theory.evaluate import holds
from hsgd_theory.parameters import PARAMETERS


def values(name, decades=3):
    """Exact values of a parameter: its closed ends, and round numbers down to 10**-decades from an end."""
    domain = PARAMETERS[name].domain
    if domain.integer:
        return st.builds(lambda a, k: a * 10**k, st.integers(1, 99), st.integers(0, 4 * decades))
    small = st.builds(lambda a, k: Fraction(a, 100 * 10**k), st.integers(1, 99), st.integers(0, decades))
    sized = st.one_of(small, small.map(lambda x: 1 / x))
    if domain.low is None:
        return st.one_of(sized, sized.map(lambda x: -x), st.just(Fraction(0)))
    near = [(sized if domain.high is None else small).map(lambda x: domain.low + x)]
    if domain.high is not None:
        near.append(small.map(lambda x: domain.high - x))
    ends = [Fraction(end) for end in (domain.low, domain.high) if end is not None and end in domain]
    return st.one_of(*near, *near, *map(st.just, ends))


@st.composite
def points(draw, formula, decades=3):
    """Parameters that meet the formula's hypotheses. While one fails, a parameter in it is drawn again."""
    point = {name: draw(values(name, decades)) for name in formula.parameters}
    for _ in range(20):
        broken = next((each for each in formula.hypotheses_for() if not holds(each, point)), None)
        if broken is None:
            return point
        name = draw(st.sampled_from(sorted(symbol.name for symbol in broken.free_symbols)))
        point[name] = draw(values(name, decades))
    return reject()


def vectors(dimension):
    """Exact vectors whose entries differ widely in size."""
    entries = st.builds(lambda a, k: a * Fraction(10) ** k, st.integers(-99, 99), st.integers(-3, 1))
    return st.lists(entries, min_size=dimension, max_size=dimension)
