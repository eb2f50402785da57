"""The `csv` kind, on tables as people save them."""

import pytest
from formation_support import invoke, make, refusal, save, steps
from hypothesis import given, settings
from hypothesis import strategies as st

ROWS = "0.5,0,-250,255,0,0\n2000.5,500,250,0,128,0\n1000.5,1000,0,0,0,255\n"
CLEAN = "x,y,z,r,g,b\n" + ROWS
POSITIONS = [[-1, -0.5, -0.25], [1, 0, 0.25], [0, 0.5, 0]]
COLORS = [[255, 0, 0], [0, 128, 0], [0, 0, 255]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEX = "0.5,0,-250,#ff0000\n2000.5,500,250,green\n1000.5,1000,0,0000FF\n"

SPELLINGS = {
    "clean": CLEAN,
    "no header": ROWS,
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "semicolons and decimal commas": EUROPEAN,
    "semicolons and no header": EUROPEAN.partition("\n")[2],
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "aligned with spaces": " " + CLEAN.replace(",", "   ").replace("\n", " \n "),
    "padded": CLEAN.replace(",", " , "),
    "declared separator": "sep=;\n" + EUROPEAN,
    "thousands with points": EUROPEAN.replace("2000,5", "2.000,5"),
    "thousands with commas": CLEAN.replace("2000.5", '"2,000.5"'),
    "thousands with spaces": EUROPEAN.replace("2000", "2\u202f000"),
    "quoted decimal commas": '"' + EUROPEAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "title": ("Fête, été 2024\n\nExported,12,2024\n" + CLEAN).encode("cp1252"),
    "title and no header": "My points\n\n" + ROWS,
    "units row": "x,y,z,r,g,b\nm,m,m\n" + ROWS,
    "commented header": "# made by a script\n# x,y,z,r,g,b\n" + ROWS + "# 1,2,3,4,5,6\n",
    "blank rows and columns": "," + CLEAN.replace("\n", ",,\n,,,\n,"),
    "repeated header": CLEAN.replace("\n2000", "\nx,y,z,r,g,b\n2000"),
    "long names": "Position X (m),pos_y,Z [m],Red,Green,Blue\n" + ROWS,
    "hex under another name": "x,y,z,Couleur\n" + HEX.replace("green", "#008000").replace("0000FF", "#0000FF"),
    "other names": "East,North,Up,Rot,Grün,Blau\n" + ROWS,
    "other order": "colour,z,id,y,x\n#f00,-250,a,0,0.5\n#008000,250,b,500,2000.5\n#00f,0,c,1000,1000.5\n",
    "one colour column": HEX,
    "row numbers": "".join(f"{k},{row}\n" for k, row in enumerate(ROWS.split(), 1)),
    "labels and a total": "".join(f"p,{row}\n" for row in HEX.split()) + "Total,3001.5,1500,0\n",
    "colours from 0 to 1": CLEAN.replace("255", "1").replace("128", "0.502"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_clean_result(tmp_path, name):
    positions, colors = make("csv", save(tmp_path / "mes données.csv", SPELLINGS[name]))
    assert (positions.tolist(), colors.tolist()) == (POSITIONS, COLORS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y,z\n1,2,3\n4,n/a,6\n", ":3: error: expected a number for y, found 'n/a'"),
        ("1,2,3\n#DIV/0!,5,6\n7,8,9\n", ":2: error: expected a number for x, found '#DIV/0!'"),
        ("1,2,3\n#N/A,5,6\n7,8,9\n", ":2: error: expected a number for x, found '#N/A'"),
        ("1,oops,oops\n4,5,6\n7,8,9\n", ":1: error: expected a number for y"),
        ("1,2,3\n4,5,inf\n", ":2: error: expected a number for z, found 'inf'"),
        ("1,2,3\n4,5\n", ":2: error: expected a number for z, found nothing"),
        ("x,y,z\n1,5,2,5,3,5\n", ":2: error: expected 3 cells, found 6; with decimal commas"),
        ('x,y,z\n"1,234",2,3\n4,5,6\n', ":2: error: '1,234' could be a fraction or thousands"),
        ("1,5;2;3\n4.5;5;6\n", "decimal mark"),
        ("5,1,2,3\n9,4,5,6\n", "cannot tell what 4 columns hold"),
        ("x,y,x\n1,2,3\n", ":1: error: two columns could be x"),
        ("x,y,height\n1,2,3\n", "no column is named z"),
        ("x,y,z,r,g\n1,2,3,4,5\n", "the colour has no b column"),
        ("1,2,3,0,0,0\n4,5,6,0,300,0\n", ":2: error: colours run from 0 to 255, not 300"),
        ("x,y,z,color\n1,2,3,red\n4,5,6,rde\n", ":3: error: 'rde' is not a colour"),
        ("x,y,z\n", "found no row of numbers"),
        ("1,2,3\n", "all the points are in one place"),
        ("PK\3\4", "save the sheet as CSV"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    assert message in refusal("csv", save(tmp_path / "a.csv", content))


@pytest.mark.filterwarnings("error")
@settings(max_examples=200)
@given(st.sampled_from(sorted(SPELLINGS)), st.integers(0, 999), st.integers(0, 9), st.text('01,;."# \n-ex', max_size=3))
def test_damage_never_crashes(tmp_path_factory, name, place, cut, patch):
    data = SPELLINGS[name] if isinstance(SPELLINGS[name], bytes) else SPELLINGS[name].encode()
    place %= len(data)
    path = save(tmp_path_factory.getbasetemp() / "damaged.csv", data[:place] + patch.encode() + data[place + cut :])
    status, out, err = invoke("csv", path, "-o", "-")
    assert (status == 0 and "position" in out) or (status == 1 and "error:" in err)


def test_columns_can_be_named(tmp_path):
    positions, _ = make("csv", save(tmp_path / "a.csv", "5,0,0,0\n9,1,2,4\n"), "--columns", "_,z,y,x")
    assert positions.tolist() == [[-1, -0.5, -0.25], [1, 0.5, 0.25]]


def test_two_columns_are_flat(tmp_path):
    assert make("csv", save(tmp_path / "a.csv", "0,0\n4,2\n"))[0].tolist() == [[-1, -0.5, 0], [1, 0.5, 0]]


def test_more_points_than_rows_even_out_the_path(tmp_path):
    positions, _ = make("csv", save(tmp_path / "a.csv", "0,0,0\n8,0,0\n8,2,0\n"), "--points", 11)
    assert steps(positions).tolist() == [0.25] * 10


def test_a_cloud_only_ever_holds_the_rows(tmp_path):
    positions, _ = make("csv", save(tmp_path / "a.csv", CLEAN), "--cloud", "--points", 6)
    assert sorted(positions.tolist()) == sorted(POSITIONS * 2)
