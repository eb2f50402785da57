"""The `csv` kind, on tables as people save them."""

import pytest
from formation_support import invoke, make, messages, refusal, save, steps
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
    "other names": "Rechts,Hoch,Vorn,Rot,Grün,Blau\n" + ROWS,
    "letters": "a,b,c,r,g,b\n" + ROWS,
    "names with a stem": "PX,PY,PZ,LED red,LED green,LED blue\n" + ROWS,
    "other names and one colour column": "a,b,c,Farbe\n" + HEX,
    "row numbers with no heading": "px py pz r g b\n"
    + "".join(f'"{k}" {row.replace(",", " ")}\n' for k, row in enumerate(ROWS.split(), 1)),
    "a comment as long as a row": "# points made by my own script\n" + ROWS.replace(",", " "),
    "noise round 0 and 255": CLEAN.replace(",255,0,0", ",255.00000000003,-1e-30,-0.0"),
    "noise round 0 and 1": CLEAN.replace(",255,0,0", ",1.0000001,-1e-30,0").replace("128", ".502").replace("255", "1"),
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
        ("1,2,3,0,0,0\n4,5,6,0,-0.1,0\n", ":2: error: colours run from 0 to 255, not -0.1"),
        ("t,vx,vy,vz\n5,1,2,3\n9,4,5,6\n", "cannot tell which of 't', 'vx'"),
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


@pytest.mark.parametrize(
    "header",
    [
        "x,y,z,vx,vy,vz",
        "px,py,pz,Time,Speed,Heading",
        "# x,y,z,vx,vy,vz",
        "Log\nposx,posy,posz,ax,ay,az\nm,m,m,m/s2,m/s2,m/s2",
        "drone_x,drone_y,drone_z,vel_x,vel_y,vel_z,remark",
    ],
)
def test_other_columns_are_not_colours(tmp_path, header):
    positions, colors = make("csv", save(tmp_path / "a.csv", f"{header}\n{ROWS}"))
    assert (positions.tolist(), colors) == (POSITIONS, None)


def test_a_guess_is_told(tmp_path):
    status, _, err = invoke("csv", save(tmp_path / "a.csv", "Time,Speed,Heading\n0,1,2\n3,5,4\n"), "-o", "-")
    assert status == 0 and "warning" in err and "took x='Time', y='Speed', z='Heading'" in err


@pytest.mark.parametrize(
    ("header", "told"),
    [
        ("PosA,PosB,PosC,Rd,Gn,Bl", "took x='PosA', y='PosB', z='PosC', and left out 'Rd', 'Gn', 'Bl'"),
        ("a,b,c,Time,Speed,Heading\nm,m,m,s,m/s,deg", "z='c', and left out 'Time', 'Speed', 'Heading'"),
        ("# a,b,c,time,speed,heading", "z='c', and left out 'time'"),
        ("a,b,c,Time,Speed,Heading,Remark", "z='c', and left out 'Time'"),
        ("east,north,depth,r,g,t", "z='depth', and left out 'r', 'g', 't'"),
        ("h,east,north,color,size,t", "took x='h', y='east', z='north', and left out 'color'"),
        ("east,h,north,u,v,w", "took x='east', y='h', z='north'"),
    ],
)
def test_unknown_names_give_the_first_columns_and_no_colours(tmp_path, header, told):
    path = save(tmp_path / "a.csv", f"{header}\n{ROWS}")
    positions, colors = make("csv", path)
    assert (positions.tolist(), colors) == (POSITIONS, None)
    assert all(part in messages("csv", path) for part in ("warning", told, "--columns"))


def test_numbers_that_cannot_be_colours_are_left_out(tmp_path):
    path = save(tmp_path / "a.csv", "x,y,z,dr,dg,db\n" + ROWS.replace("128", "-128"))
    assert make("csv", path)[1] is None and "left out 'dr', 'dg', 'db'" in messages("csv", path)


@pytest.mark.parametrize("header", ["east,north,up", "east,up,north", "North (m),East (m),Down (m)", "up,east,north"])
def test_map_axes_keep_the_files_order(tmp_path, header):
    path = save(tmp_path / "a.csv", f"{header},vx,vy,vz\n0,0,0,1,2,3\n400,200,100,4,5,6\n")
    for options in ([], ["--up", "y"]):
        assert make("csv", path, *options)[0][1].tolist() == [1, 0.5, 0.25]
    assert make("csv", path, "--up", "z")[0][1].tolist() == [1, 0.25, -0.5]
    assert ("--up z stands" in messages("csv", path)) == (not header.endswith("north"))
    assert "--up z" not in messages("csv", path, "--up", "y")


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("t,Lat,Lon,Altitude (ft)", None),
        ("alt_error,latitude,longitude,height_above_takeoff(feet)", None),
        ("vel_up,GPSLatitude,GPSLongitude,relative_alt_ft", None),
        ("t,OSD.latitude,OSD.longitude,OSD.height [ft]", None),
        ("t,latitude,longitude,agl(feet)", "longitude,latitude,agl"),
        ("t,latitude,longitude,agl(feet)", "_,y,x,z"),
    ],
)
def test_degrees_become_metres(tmp_path, header, columns):
    # A minute of latitude is a nautical mile; at 60 degrees, one of longitude is half of that.
    path = save(tmp_path / "a.csv", f"{header}\n0,60,10,0\n7,{60 + 200 / 1852 / 60},{10 + 400 / 926 / 60},328.1\n")
    options = ["--up", "z", *(["--columns", columns] if columns else [])]
    assert make("csv", path, *options)[0][1] == pytest.approx([1, 0.25, -0.5], abs=0.002)
    assert "warning" not in messages("csv", path, *options)


def test_mixed_units_draw_a_warning(tmp_path):
    rows = "35.6,139.7,0\n35.601,139.701,90\n"
    assert "times longer along 'c'" in messages("csv", save(tmp_path / "a.csv", "a,b,c\n" + rows))
    assert "times longer along 'z'" in messages("csv", save(tmp_path / "a.csv", rows))
    assert messages("csv", save(tmp_path / "a.csv", "0,0,0\n500,1,0\n")) == ""
    assert "cannot be degrees" in messages("csv", save(tmp_path / "a.csv", "lat,lon\n1,2\n473977420,85455940\n"))


@pytest.mark.parametrize(
    ("header", "columns", "position", "other"),
    [
        ("x,y,z,t", "x,y", [1, 0.5, 0], None),
        ("a,b,c,d", "z,x,y", [0.5, 0.25, 1], None),
        ("x,y,z,t", "z,x,y", [0.5, 0.25, 1], "by the header's names, give --columns x=3,y=1,z=2"),
        ("t,x,y,z", "x,y", [1, 0.5, 0], "by their places, give --columns x=1,y=2"),
        ("t,x,y,z", "x,y,z", [1, 0.5, 0.25], "by their places, give --columns x=1,y=2,z=3"),
    ],
)
def test_a_list_of_roles_tells_of_its_other_reading(tmp_path, header, columns, position, other):
    row = {"t": "99,8,4,2"}.get(header[0], "8,4,2,99")
    path = save(tmp_path / "a.csv", f"{header}\n0,0,0,0\n{row}\n")
    assert make("csv", path, "--columns", columns)[0][1].tolist() == position
    told = messages("csv", path, "--columns", columns)
    assert other in told if other else "to take the columns" not in told


LOG = "t,x,y,z,Größe (m),c1,c2,c3,c3\n0,0,0,0,0,9,8,7,6\n8,4,2,1,3,5,4,3,2\n"


@pytest.mark.parametrize(
    ("columns", "position", "color"),
    [
        ("x,y,z", [1, 0.5, 0.25], None),
        ("x,z,y", [1, 0.25, 0.5], None),
        ("x,GRÖSSE (m),z,c2,c1,9", [1, 0.75, 0.25], [4, 5, 2]),
        ("y=größe,x=x", [1, 0.75, 0], None),
        ("t,y,b=c1,g=c1,r=c2", [1, 0.25, 0], [4, 5, 5]),
        ("x,y,_,z", [1, 0.5, 0.125], None),
    ],
)
def test_columns_takes_the_headers_names(tmp_path, columns, position, color):
    positions, colors = make("csv", save(tmp_path / "a.csv", LOG), "--columns", columns)
    assert (positions[1].tolist(), colors if colors is None else colors[1].tolist()) == (position, color)


def test_faults_in_columns_are_named(tmp_path):
    path = save(tmp_path / "a.csv", LOG)
    assert ":1: error: no column is named 'cc1'; did you mean 'c1'?" in refusal("csv", path, "--columns", "x,cc1")
    assert "give its number instead, 8 or 9" in refusal("csv", path, "--columns", "x,c3")
    assert "found no header" in refusal("csv", save(tmp_path / "b.csv", ROWS), "--columns", "px,py")
    for columns in ("x", "x=t,x=y", "x=t,w=y", "_,t,c1", "x=t,y=y,r=c1", "a,b,c,d,e,f,g"):
        assert invoke("csv", path, "--columns", columns, "-o", "-")[0] == 2


def test_two_columns_are_flat(tmp_path):
    assert make("csv", save(tmp_path / "a.csv", "0,0\n4,2\n"))[0].tolist() == [[-1, -0.5, 0], [1, 0.5, 0]]


def test_more_points_than_rows_even_out_the_path(tmp_path):
    positions, _ = make("csv", save(tmp_path / "a.csv", "0,0,0\n8,0,0\n8,2,0\n"), "--points", 11)
    assert steps(positions).tolist() == [0.25] * 10


def test_a_cloud_only_ever_holds_the_rows(tmp_path):
    positions, _ = make("csv", save(tmp_path / "a.csv", CLEAN), "--cloud", "--points", 6)
    assert sorted(positions.tolist()) == sorted(POSITIONS * 2)
