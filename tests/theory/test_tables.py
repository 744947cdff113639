import numpy as np
import pytest

from hsgd_theory import InputError
from hsgd_theory.data.steps import read_steps
from hsgd_theory.data.tables import read_table

VALUES = [[1.5, -2], [0.25, 4e-3], [3, 1000.5]]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,-2\n0.25,4e-3\n3,1000.5",
        "\ufeffx;y\r\n1,5;-2\r\n0,25;4E-3\r\n3;1000,5\r\n;\r\n",
        'Run 3, "second try\n\nx, y\n1.5, -2\n\n0.25, 0.004\n3, 1000.5\n',
        "Run 3;;\n;;\nx;y;\n1.5;-2;\n0.25;0.004;\n3;1000.5;\n",
        '"x","y"\n"1,5","-2"\n"0,25","0,004"\n"3","1000,5"\n',
        "x\ty\r1,5\t−2\r0,25\t0,004\r3\t1000,5\r",
        "# x y\n  1.5  -2\n 1/4 0.004\n3 1000.5\n",
        "sep=;\nx;y\n1,5;-2\n0,25;0,004\n3;1000,5\n",
    ],
)
def test_a_table_as_people_save_it(saved, text):
    table = read_table(saved(text))
    assert (table.names, table.values.tolist()) == (("x", "y"), VALUES)


@pytest.mark.parametrize("head", ["", "0,1\n", "Gradients\n"])
def test_a_table_without_names(saved, head):
    assert read_table(saved(head + "1.5,-2\n0.25,4e-3\n3,1000.5\n")).values.tolist() == VALUES


def test_one_column_beside_text(saved):
    assert read_table(saved("day,norm\nMon 3,1.5\nTue 4,2\n"), "norm").values.tolist() == [[1.5], [2]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("T\n\nx,y\n1.5,2\n\n3.5,\n5.5,6\n", "row 6, column 'y': the value is missing"),
        ("x,y\nabc,2.5\n3,4.5\n5,6.5\n", "row 2, column 'x': 'abc' is not"),
        ("1.5,abc\n3,4.5\n5,6.5\n", "row 1, column '2': 'abc' is not"),
        ("x\nNA\n1\n2\n", "row 2, column 'x': 'NA' is not"),
        ('x\n1\n""\n2\n', "row 3, column 'x': the value is missing"),
        ("x\nabout 1.5\n1\n2\n", "row 2, column 'x': 'about 1.5' is not"),
        ("x\n1\n1e999\n", "row 3, column 'x'"),
        ("x,y\n1.5,2\n3.5,4,5\n6.5,7\n8.5,9\n", "row 3 has more values"),
        ("x,y\n" + "1.5,2\n" * 300 + "3.5,4,5,6,7\n", "row 302 has more values"),
        ("x;y\n1,5;2\n1.234,5;3\n2,5;1\n", "row 3, column 'x': '1.234,5' is not"),
        ("0,5\n0,25\n", "decimal comma, or two numbers"),
        ("x\ty\n1,234\t2\n5,678\t3\n", "decimals or thousands"),
        ("x,y\n", "no numbers"),
        ("", "no numbers"),
        ("x,y\n1,2\n".encode("utf-16"), "save it as CSV in UTF-8"),
    ],
)
def test_a_fault_is_named(saved, content, message):
    with pytest.raises(InputError, match=f"cannot read .*data.csv: .*{message}"):
        read_table(saved(content))


def test_npy_is_read_without_pickle(tmp_path):
    path = tmp_path / "data.npy"
    np.save(path, VALUES)
    assert read_table(path, "2").values.tolist() == [[-2], [4e-3], [1000.5]]
    for array, message in (([{}], "allow_pickle"), ([[1, np.nan]], "row 1, column '2'"), ([1j], "complex")):
        np.save(path, np.array(array))
        with pytest.raises(InputError, match=message):
            read_table(path)


@pytest.mark.parametrize(
    "text",
    [
        "1\n0.5\n1/4\n",
        "1 0.5 0.25",
        "1, 0.5, 0.25\n",
        "0 1\n1 0.5\n2 0.25\n",
        "0,1\n1,0.5\n2,0.25\n",
        ",0\n0,1.0\n1,0.5\n2,0.25\n",
        "step;lr\n1;1\n2;0,5\n3;0,25\n",
        "eta\tt\n1\t1\n0.5\t2\n0.25\t3\n",
        "eta\n1\n0,5\n0,25\n",
    ],
)
def test_steps_are_never_confused_with_their_numbers(saved, text):
    assert read_steps(saved(text)).tolist() == [1, 0.5, 0.25]


def test_steps_among_other_columns_must_be_named(saved):
    path = saved("step,loss,lr\n0,2.5,0.5\n1,1.5,0.25\n")
    assert read_steps(path, "lr").tolist() == [0.5, 0.25]
    with pytest.raises(InputError, match="several columns, 'loss', 'lr'"):
        read_steps(path)
