def test_table_in_three_formats(hsgd):
    assert "(D*G/eps)^(p/(p-1))" in hsgd("table").out
    assert (
        r"| Samples | $\left(\frac{D G}{\varepsilon}\right)^{3}$ |"
        in hsgd("table", "p=1.5", "--format", "markdown").out
    )
    assert hsgd("table", "--format", "latex").out.startswith(r"\begin{tabular}{lccc}")


def test_table_with_numbers(hsgd):
    samples = [column["samples"] for column in hsgd("table", "p=2", "--json").json["columns"]]
    assert samples == ["(D*G/eps)^2", "G^2/(eps*mu)", "Delta*L*(G/eps^2)^2 *"]
    assert hsgd("table", "p=1").status == hsgd("table", "q=2").status == 2


def test_rates(hsgd):
    cases = hsgd("rates", "strongly-convex", "--json").json["cases"]
    assert [(case["conditions"], case["exponent"], case["logs"]) for case in cases] == [
        (["1 < p < 2"], "1 - p", "0"),
        (["p = 2"], "-1", "1"),
    ]
    assert "the best decay is 2/3" in hsgd("rates", "nonconvex", "p=1.5").out
