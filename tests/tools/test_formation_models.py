"""The `model` kind: each format as exporters write it, the stroke and the surface cloud."""

import struct

import numpy as np
import pytest
from formation_support import distances, distances_to_segments, invoke, make, messages, refusal, save, steps
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

# A tetrahedron with no symmetry, so that a mirror or a swap of axes shows.
VERTICES = [(0, 0, 0), (4, 0, 0), (0, 2.5, 0), (0, 0, 1)]
FITTED = np.array([(-1, -0.625, -0.25), (1, -0.625, -0.25), (-1, 0.625, -0.25), (-1, -0.625, 0.25)])
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]


def obj(vertices=VERTICES, faces=FACES, v="v {} {} {}", corner=lambda k: str(k + 1), f="f"):
    lines = [v.format(*vertex) for vertex in vertices] + [f"{f} " + " ".join(map(corner, face)) for face in faces]
    return "\n".join(lines) + "\n"


def text_stl():
    loops = ("".join("vertex {:e} {:e} {:e}\n".format(*VERTICES[k]) for k in face) for face in FACES)
    return (
        "solid a\n" + "".join(f"facet normal 0 0 0\nouter loop\n{v}endloop\nendfacet\n" for v in loops) + "endsolid\n"
    )


def binary_stl(title):
    facets = (struct.pack("<12x9f2x", *(x for k in face for x in VERTICES[k])) for face in FACES)
    return title.ljust(80) + struct.pack("<I", 4) + b"".join(facets)


def ply(order="", vertices=VERTICES, faces=FACES):
    form = {"": "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = (
        f"ply\nformat {form} 1.0\ncomment café\nelement vertex {len(vertices)}\nproperty short extra\n"
        f"property float x\nproperty float y\nproperty double z\nelement face {len(faces)}\n"
        "property list uchar int vertex_indices\nproperty uchar flags\nend_header\n"
    )
    rows = [("hffd", (10, *v)) for v in vertices] + [(f"B{len(f)}iB", (len(f), *f, 7)) for f in faces]
    if order:
        return header.encode() + b"".join(struct.pack(order + kinds, *row) for kinds, row in rows)
    return (header + "".join(" ".join(map(str, row)) + "\n" for _, row in rows)).encode()


SPELLINGS = {
    "negative indices.obj": obj(corner=lambda k: str(k - 4)) + "v 99 99 99\n",
    "comments.obj": obj().replace("\n", " # f 1 2 9\n"),
    "byte order mark.obj": "\ufeff" + obj().replace("\n", "\r\n"),
    "utf-16.obj": obj().encode("utf-16"),
    "latin-1.obj": ("o café\n" + obj()).encode("latin-1"),
    "vertex colours.obj": obj(v="v {} {} {} 1 0.5 0"),
    "weights.obj": obj(v="v\t{} {} {} 1"),
    "normals.obj": "mtllib a/b.mtl\nvn 0 0 1\nvt 0 0\n" + obj(corner=lambda k: f"{k + 1}//1"),
    "continued lines.obj": obj(f="f \\\n"),
    "decimal commas.obj": obj().replace(".", ","),
    "far away.obj": obj([(x + 1e9, y, z) for x, y, z in VERTICES]),
    "text.stl": text_stl(),
    "capitals.STL": text_stl().upper().replace("\n", "\r"),
    "binary.stl": binary_stl(b""),
    "binary that says solid.stl": binary_stl(b"solid facet normal"),
    "binary with padding.stl": binary_stl(b"solid") + b"\0" * 7,
    "stl by another name.obj": binary_stl(b"solid"),
    "text.ply": ply(),
    "windows.ply": b"\xef\xbb\xbf" + ply().replace(b"\n", b"\r\n"),
    "little.ply": ply("<"),
    "big é $(name).ply": ply(">"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_clean_result(tmp_path, name):
    clean = make("model", save(tmp_path / "clean.obj", obj()), "--points", 40)[0]
    positions = make("model", save(tmp_path / name, SPELLINGS[name]), "--points", 40)[0]
    assert positions.tolist() == clean.tolist()
    assert distances(FITTED, positions).min(1).max() == 0


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.obj", obj() + "f 1 2 5\n", "a.obj:9: error: there is no vertex '5'"),
        ("a.obj", obj() + "f 0 1 2\n", "a.obj:9: error: there is no vertex '0'"),
        ("a.obj", obj() + "f -5 1 2\n", "a.obj:9: error: there is no vertex '-5'"),
        ("a.obj", "v 0 0 0\nv 1 nan 0\n", "a.obj:2: error: expected a number, found 'nan'"),
        ("a.obj", "v 0 0\n", "a.obj:1: error: a vertex needs x, y and z"),
        ("a.obj", "v 1 1 1\n" * 3 + "f 1 2 3\n", "a.obj: error: all the points are in one place"),
        ("a.obj", "", "the file is empty"),
        ("a.gltf", "{}", "export the model as glTF, OBJ, STL or PLY"),
        ("a.fbx", b"Kaydara FBX Binary  \0", "export the model as glTF, OBJ, STL or PLY"),
        ("a.stl", binary_stl(b"solid")[:-10], "it holds 3 of 4 triangles"),
        ("a.stl", text_stl().removesuffix("endsolid\n"), "cut short"),
        ("a.ply", ply("<")[:-3], "lacks some of its 4 'face' rows"),
        ("a.ply", ply().replace(b"vertex 4", b"vertex 4000000000000"), "cut short"),
        ("a.ply", ply().replace(b"face 4", b"face 3"), "more numbers than the header declares"),
        ("a.ply", ply().replace(b"2.5", b"two"), "a.ply:15: error: expected a number"),
        ("a.ply", ply().replace(b"vertex_indices", b"corners"), "no list named `vertex_indices`"),
        ("a.ply", ply(faces=[(0, 1, 4)]), "names vertex 4"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "content",
)
def test_faults_are_named(tmp_path, name, content, message):
    assert message in refusal("model", save(tmp_path / name, content))


@pytest.mark.filterwarnings("error")
@settings(max_examples=150)
@given(st.sampled_from(sorted(SPELLINGS)), st.integers(0, 999), st.integers(0, 9), st.binary(max_size=3), st.booleans())
def test_damage_never_crashes(tmp_path_factory, name, place, cut, patch, surface):
    data = SPELLINGS[name] if isinstance(SPELLINGS[name], bytes) else SPELLINGS[name].encode()
    place %= len(data)
    path = save(tmp_path_factory.getbasetemp() / name, data[:place] + patch + data[place + cut :])
    status, out, err = invoke("model", path, "--points", 20, "-o", "-", *["--surface"] * surface)
    assert (status, out.count("position")) == (0, 20) or (status == 1 and "error:" in err)


@settings(max_examples=40)
@given(st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda e: e[0] < e[1]), min_size=1))
def test_stroke_covers_every_edge_and_jumps_only_between_pieces(tmp_path_factory, edges):
    vertices = np.random.default_rng(1).uniform(-1, 1, (12, 3))
    path = save(tmp_path_factory.getbasetemp() / "graph.obj", obj(vertices, edges, f="l"))
    positions, _ = make("model", path, "--points", 400, "--decimals", 6)
    used = vertices[np.unique(list(edges))]
    vertices = (vertices - (used.min(0) + used.max(0)) / 2) / (np.ptp(used, axis=0).max() / 2)
    starts, ends = vertices[np.array(list(edges)).T]
    pieces = []
    for edge in edges:
        joined = [piece for piece in pieces if piece & set(edge)]
        pieces = [piece for piece in pieces if piece not in joined] + [set(edge).union(*joined)]
    off_edges = distances_to_segments((positions[1:] + positions[:-1]) / 2, starts, ends).min(1) > 1e-5
    assert off_edges.sum() == len(pieces) - 1
    assert distances_to_segments((starts + ends) / 2, positions[:-1], positions[1:]).min(1).max() < 1e-5


def test_stroke_has_even_segments(tmp_path):
    lengths = steps(make("model", save(tmp_path / "a.obj", obj()), "--decimals", 6)[0])
    assert lengths.max() < 1.03 * lengths.min()


def test_pieces_are_visited_by_short_jumps(tmp_path):
    places = [3, 0, 5, 1, 4, 2]
    vertices = [(2 * place + end, 0, 0) for place in places for end in (0, 1)]
    path = save(tmp_path / "dashes.obj", obj(vertices, [(2 * k, 2 * k + 1) for k in range(6)], f="l"))
    assert steps(make("model", path)[0]).sum() == pytest.approx(2)


def grid(side):
    vertices = [(x, y, 0) for y in range(side) for x in range(side)]
    corners = [y * side + x for y in range(side - 1) for x in range(side - 1)]
    return obj(vertices, [(k, k + 1, k + side + 1, k + side) for k in corners])


def test_a_dense_mesh_is_simplified_and_still_covered(tmp_path):
    path = save(tmp_path / "grid.obj", grid(60))
    assert "simplified" in invoke("model", path, "--points", 600, "-o", "-")[2]
    positions, _ = make("model", path, "--points", 600)
    probes = np.random.default_rng(1).uniform(-1, 1, (300, 3)) * [1, 1, 0]
    assert distances(probes, positions).min(1).max() < 0.2


def test_crease_leaves_out_flat_edges(tmp_path):
    positions, _ = make("model", save(tmp_path / "grid.obj", grid(4)), "--crease", 10)
    assert (np.abs(positions).max(1) == 1).all()


def test_z_up_is_a_turn_and_not_a_mirror(tmp_path):
    positions, _ = make("model", save(tmp_path / "a.obj", obj()), "--up", "z")
    assert distances(np.array([(x, z, -y) for x, y, z in FITTED]), positions).min(1).max() == 0


@pytest.mark.parametrize("start", range(6))
def test_surface_is_even_and_stays_inside_a_concave_face(tmp_path, start):
    ell = [(0, 0, 0), (2, 0, 0), (2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0)]
    path = save(tmp_path / "ell.obj", obj(ell, [np.roll(range(6), start)]))
    x, y, _ = make("model", path, "--surface", "--points", 6000)[0].T
    counts = np.histogram2d(x, y, 4)[0]
    assert counts[2:, 2:].sum() < 30
    assert np.concatenate([counts[:2].ravel(), counts[2:, :2].ravel()]) == pytest.approx(500, rel=0.06)


def test_surface_takes_vertex_colours(tmp_path):
    path = save(tmp_path / "a.obj", "v 0 0 0 0 0 1\nv 1 0 0 1 0 1\nv 1 1 0 1 1 1\nv 0 1 0 0 1 1\nf 1 2 3 4\n")
    positions, colors = make("model", path, "--surface", "--points", 3000)
    assert np.abs(colors[:, :2] - (positions[:, :2] + 1) * 127.5).max() < 3


@pytest.mark.parametrize("order", ["", "<", ">"])
def test_ply_mixes_triangles_and_quads(tmp_path, order):
    vertices, faces = [*VERTICES, (3, 3, 0)], [(0, 1, 3), (0, 1, 4, 2), (0, 3, 2), (1, 4, 3), (4, 2, 3)]
    expected = make("model", save(tmp_path / "a.obj", obj(vertices, faces)))[0]
    assert make("model", save(tmp_path / "a.ply", ply(order, vertices, faces)))[0].tolist() == expected.tolist()


def test_a_scan_without_faces_is_a_cloud(tmp_path):
    positions, _ = make("model", save(tmp_path / "scan.ply", ply(faces=[])))
    assert sorted(positions.tolist()) == sorted(FITTED.tolist())


# Two squares that share an edge.
SQUARES = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0\n{}\nf 1 2 5 4\n{}\nf 2 3 6 5\n"


def colors_by_side(path):
    positions, colors = make("model", path, "--surface", "--points", 200)
    return [set(map(tuple, colors[side * positions[:, 0] > 0.05].tolist())) for side in (-1, 1)]


@pytest.mark.parametrize("libraries", ["é a.mtl b.mtl", "é a.mtl\nmtllib C:\\Models\\B.MTL", '"./b.mtl" "é a.mtl"'])
def test_faces_take_their_materials_colours(tmp_path, libraries):
    save(tmp_path / "é a.mtl", "\ufeffnewmtl Material #1\r\n\tKa 1 1 1\r\n\tKd 1,0 0,4 0 # orange\r\n")
    save(tmp_path / "b.mtl", "newmtl Material #2/b\nKd 0.6\nnewmtl unused\nKd 0 1 0\n")
    uses = "usemtl Material #1", "usemtl unused\nusemtl Material #2/b"
    path = save(tmp_path / "a.obj", f"mtllib {libraries}\n" + SQUARES.format(*uses))
    assert colors_by_side(path) == [{(255, 102, 0)}, {(153, 153, 153)}]
    assert "--surface keeps them" in messages("model", path, "--points", 20)
    bare = save(tmp_path / "bare.obj", SQUARES.format("", ""))
    for options in (["--points", 50], ["--points", 50, "--surface"]):
        assert make("model", path, *options)[0].tolist() == make("model", bare, *options)[0].tolist()


def test_vertex_colours_come_before_materials(tmp_path):
    save(tmp_path / "a.mtl", "newmtl m\nKd 1 0 0\n")
    path = save(tmp_path / "a.obj", "mtllib a.mtl\nusemtl m\n" + obj(v="v {} {} {} 0 1 0"))
    assert colors_by_side(path) == [{(0, 255, 0)}] * 2


def test_a_texture_is_the_right_way_round(tmp_path):
    pixels = np.array([[(255, 0, 0), (0, 200, 0)], [(0, 0, 255), (90, 90, 90)]], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "my map.png")
    save(tmp_path / "a.mtl", "newmtl m\nKd 0 0 0\nmap_Kd -bm 1 -s 0.5 0.5 1 C:\\maps\\my map.png\n")
    square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 2 2\nvt 0 0\nvt 2 0\nvt 0 2\nf 1/2 2/3/1 \\\n3/1 4/-1\n"
    positions, colors = make("model", save(tmp_path / "a.obj", "mtllib a.mtl\nusemtl m\n" + square), "--surface")
    x, y, _ = positions.T
    assert (colors == pixels[(y < 0) * 1, (x > 0) * 1])[np.minimum(abs(x), abs(y)) > 0.02].all()


@pytest.mark.parametrize(
    ("library", "warning", "left"),
    [
        (None, "a.obj:1: 'lib.mtl' is missing", None),
        ("newmtl m\nKd 1 oops 0\n", "lib.mtl:2: expected a number, found 'oops'", None),
        ("newmtl m\nKd 1 0 0\n", "no material library defines 'n'", [255, 0, 0]),
        ("newmtl m\nKd 1 0 0\nmap_Kd gone.png\n", "lib.mtl:3: the texture 'gone.png' is missing", [255, 0, 0]),
    ],
)
def test_lost_materials_draw_a_warning(tmp_path, library, warning, left):
    if library:
        save(tmp_path / "lib.mtl", library)
    path = save(tmp_path / "a.obj", "mtllib lib.mtl\n" + SQUARES.format("usemtl m", "usemtl n"))
    assert warning in messages("model", path, "--surface", "--points", 9)
    positions, colors = make("model", path, "--surface", "--points", 9)
    assert (colors if colors is None else colors[positions[:, 0].argmin()].tolist()) == left
