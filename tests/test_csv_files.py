import numpy as np
import pytest

from bpcore import lab, load_csv

PLAIN = "x1,x2,y1\n0.5,-2,1\n3,4.25,0\n"
EXCEL = PLAIN.replace(",", ";").replace(".", ",").replace("\n", "\r\n")


@pytest.fixture
def load(tmp_path):
    def load(content, inputs=None, targets=None):
        (tmp_path / "t.csv").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return [table.tolist() for table in load_csv(tmp_path / "t.csv", inputs, targets)]

    return load


@pytest.mark.parametrize(
    ("content", "inputs"),
    [
        (PLAIN, None),
        (PLAIN, 2),
        (PLAIN.encode("utf-8-sig"), None),
        (PLAIN.replace("\n", "\r"), None),
        (PLAIN.replace(",", "\t").encode("utf-16"), None),
        (PLAIN.replace(",", " , ").replace("\n", "\n\n"), None),
        (PLAIN.replace(",", "  "), None),
        (PLAIN.replace("\n", ",,\n") + ",,,,\n", None),
        (PLAIN.replace("-", "−").replace("x", "х").replace("y", "У"), None),
        ("Lab 3, 2026\n" + PLAIN, None),
        (f"Данные для лабораторной;;\r\n;;\r\n{EXCEL}".encode("cp1251"), None),
        (f"sep=;\r\nÜbung, Größen\r\n{EXCEL}".encode("cp1252"), None),
        ('x1,x2,y1\n"0,5",-2,1\n3,"4,25",0', None),
        ("Y1,X10,x2\n1,-2,0.5\n0,4.25,3", None),
        (",x1,x2,y1\n7,0.5,-2,1\n3,3,4.25,0", None),
        (",0,1,2\n0,0.5,-2,1\n1,3,4.25,0", 2),
        ("row,x1,x2,y1\n1,0.5,-2,1\n2,3,4.25,0", None),
        ("x1,x2,note,y1\n0.5,-2,ok,1\n3,4.25,,0", None),
        (PLAIN.partition("\n")[2], 2),
        ("# " + PLAIN, None),
        ("# seed 3, 2 samples\n# " + PLAIN + "# the end\n", None),
        ("# x1,x2,y1\n5.0e-01 -2.0e+00 1.0e+00\n3.0e+00 4.25e+00 0.0e+00\n", None),
        ("#,x1,x2,y1\n1,0.5,-2,1\n2,3,4.25,0", None),
        ("x1 x2 y1\n0,5 -2 1\n3 4,25 0", None),
        ("0,1,2\n0.5,-2.0,1.0\n3.0,4.25,0.0", 2),
        (PLAIN.replace("x1,x2,y1", "x,y,label"), 2),
        (PLAIN.replace("x1,x2,y1", "X,N,Y"), ["X", "N"]),
        ("Lfd. Nr.;a;b;c\n1;0,5;-2;1\n2;3;4,25;0", 2),
        ("№ п/п;a;b;c\n1;0,5;-2;1\n2;3;4,25;0", 2),
        ("My data\n" + PLAIN.partition("\n")[2], 2),
        ("My data\n" + PLAIN.replace("x1,x2,y1", "sun,wind,ride"), 2),
    ],
)
def test_the_same_numbers_however_it_was_saved(load, content, inputs):
    assert load(content, inputs) == [[[0.5, -2], [3, 4.25]], [[1], [0]]]


@pytest.mark.parametrize("space", [" ", "\u00a0", "\u2009", "\u202f"])
def test_any_space_may_separate_thousands(load, space):
    assert load(f"x;y\n1{space}234,5;2\n3;4") == [[[1234.5], [3]], [[2], [4]]]


@pytest.mark.parametrize(
    ("content", "inputs", "message"),
    [
        (PLAIN + "1,,2", None, "Line 4, column 2: the cell is empty"),
        (PLAIN + "\n1,nan,2", None, "Line 5, column 2: 'nan' is not a number"),
        (PLAIN + "1,1e999,2", None, "Line 4, column 2"),
        (PLAIN + "1,2", None, "Line 4 .* 2 instead of 3"),
        (PLAIN + "1,5,2,3", None, "Line 4 .* 4 instead of 3"),
        (PLAIN + "total,3,1", None, "Line 4, column 1"),
        ("x1,x2,y1\nn/a,n/a,n/a\n1,2,3", None, "Line 2, column 1"),
        (PLAIN + "#DIV/0!,3,1", None, "Line 4, column 1"),
        ("x1;x2;y1\n#Н/Д;#Н/Д;#Н/Д\n1;2;3", None, "Line 2, column 1"),
        ("#N/A,-2,3\n1,2,3", 2, "Line 1, column 1"),
        ("size,kind\n5,Rose\n7,iris\n6,rose.", 1, "both “Rose” and “rose.”"),
        ("1,O,o\n1,2,3", 2, "Line 1, column 2"),
        ("l,O,o\n1,2,3\n1,2", 2, "Line 3"),
        ("x;y\n1.234;2", None, "Line 2, column 1: '1.234' is ambiguous"),
        ("x\ty\n1,234\t2", None, "ambiguous"),
        ("x;y\n1.234,5;2", None, "ambiguous"),
        ("x;y\n1,5;2.5", None, "column 2.* both points and commas"),
        (b"PK\x03\x04...", None, "workbook"),
        ("", None, "no rows of numbers"),
        ("x1,y1\n", None, "no rows of numbers"),
        ("1,2,3", None, "inputs=2"),
        ("x1,year\n5,2", None, r"unclear: year.*targets=\['year'\]"),
        ("x1,y1,\n5,2,3", None, "unclear"),
        ("x1,x1,y1\n5,2,3", None, "same name"),
        ("1,2,3", 3, "inputs: got 3, expected .* 1 to 2"),
        ("x,y,label\n1,2,0", None, "unclear: label"),
        ("x,y,kind\n1,2,cat", None, "unclear: kind"),
        ("x,y,z,out1,out2\n1,2,3,4,5", None, "unclear: z, out1, out2"),
        ("X,N,b,Y\n1,2,3,4", None, "unclear: N, b"),
        ("day,a,b\n1,5,2\n2,7,1\n3,4,4", 2, "unclear: day"),
        ("0,1,2\n5,7,1", 2, "a header or a sample"),
        (PLAIN, ["x1", "x3"], "inputs: no column is called 'x3'"),
        ("a,b,c\n1,2,5%", 2, "Line 2, column 3"),
        pytest.param(b"1,2\n" * 3_000_000, 1, "limit of 10 MB", id="too large"),
    ],
)
def test_doubt_is_an_error_that_names_its_cause(load, content, inputs, message):
    with pytest.raises(ValueError, match=message):
        load(content, inputs)


@pytest.mark.parametrize(
    ("content", "inputs", "targets", "expected"),
    [
        ("x1,x2,y1\n1,2,3", 1, None, [[[1]], [[2, 3]]]),
        ("x1,x2,y1\n1,2,3", ["y1", "x1"], "x2", [[[3, 1]], [[2]]]),
        ("x1,y1,y2\n1,2,3", None, ["y2"], [[[1]], [[3]]]),
        ("x,y,label\n1,2,3", None, ["label"], [[[1, 2]], [[3]]]),
        ("0,1,2\n5,7,1", None, ["2"], [[[5, 7]], [[1]]]),
        ("size,kind\n5,rose\n7,iris", None, ["kind"], [[[5], [7]], [[0, 1], [1, 0]]]),
        ("5,1,rose\n7,2,iris", 2, None, [[[5, 1], [7, 2]], [[0, 1], [1, 0]]]),
    ],
)
def test_what_the_caller_says_wins(load, content, inputs, targets, expected):
    assert load(content, inputs, targets) == expected


def test_a_missing_file_is_named_without_a_traceback(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file typo.csv") as refusal:
        load_csv(tmp_path / "typo.csv")
    assert refusal.value._render_traceback_() == [str(refusal.value)]


def test_the_courses_file_follows_its_formula(load):
    x, y = map(np.array, load(lab.course_csv()))
    assert x.shape == (1000, 3) and x[1].tolist() == [0, 0, 1]
    assert (y == x @ np.array([[18, 6, 8], [13, -25, 20]]).T).all()
