"""The JSON reader and writer against independent answers: Python's json, exact fractions and NumPy's printing."""

import json
import math
import os
import random
import resource
import shutil
import struct
import subprocess
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest

REFUSED = "!"


@pytest.fixture(scope="module")
def probe(build_dir):
    return build_dir / "tests/runtime/json_probe"


def ask(probe, type_name, texts, locale=None):
    lines = "".join((text if isinstance(text, bytes) else text.encode()).hex() + "\n" for text in texts)
    environment = {**os.environ, "LC_ALL": "C", **(locale or {})}
    done = subprocess.run(
        [probe, type_name, "-"], input=lines, env=environment, capture_output=True, text=True, check=True
    )
    assert done.stderr == ("0,5" if locale else "0.5")
    return list(zip(texts, done.stdout.splitlines(), strict=True))


@pytest.fixture(scope="module", params=["C", "de_DE"])
def locale(request, tmp_path_factory):
    if request.param == "C":
        return None
    folder = tmp_path_factory.mktemp("locale")
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"]
    if not shutil.which("localedef") or subprocess.run(command, check=False).returncode:
        pytest.skip("localedef cannot build de_DE")
    return {"LOCPATH": str(folder), "LC_ALL": "de_DE"}


def random_number(rng):
    def digits(most):
        return "".join(rng.choices("0123456789000", k=rng.randint(1, most)))

    whole = rng.choice(["", "-"]) + str(int(digits(rng.choice([1, 3, 22]))))
    fraction = rng.choice(["", "." + digits(3), "." + digits(20)])
    exponent = rng.choice("eE") + rng.choice(["", "+", "-"]) + str(rng.randrange(rng.choice([5, 50, 330])))
    return whole + fraction + rng.choice(["", exponent])


def random_string(rng):
    parts = ["a", " ", "/", "//", "é", "€", "😀", "\x7f", "{", ",", r"\"", r"\\", r"\/", r"\b", r"\n", r"\u0000"]
    parts += [r"\ud83d\uDE00", f"\\u{rng.randrange(0x10000):04x}", f"\\u{rng.randrange(0xD700, 0xE100):04X}"]
    return '"' + "".join(rng.choices(parts, k=rng.randrange(4))) + '"'


def random_document(rng, depth=0):
    def space():
        return rng.choice(["", "", " ", "\r\n", "\t"])

    kind = rng.randrange(6 if depth < 4 else 3)
    if kind < 3:
        text = [random_number(rng), random_string(rng), rng.choice(["true", "false", "null"])][kind]
    else:
        items = [random_document(rng, depth + 1) for _ in range(rng.randrange(4))]
        if kind > 3:
            items = [space() + random_string(rng) + space() + ":" + item for item in items]
        text = ("{%s}" if kind > 3 else "[%s]") % (",".join(items) or space())
    return space() + text + space()


def damage(rng, data):
    pieces = [bytes([byte]) for byte in b'{}[]:,"\\/*0-+.eEtu \n\t\f\0\x7f\x80\xc0\xe0\xed\xf4\xff']
    pieces += [b"", b"", b"NaN", b"-Infinity", b"/**/", b"//", b"\xef\xbb\xbf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]
    for _ in range(rng.randint(1, 2)):
        at = rng.randint(0, len(data))
        data = data[:at] + rng.choice(pieces) + data[at + rng.choice([0, 0, 1, 1, 2, 99]) :]
    return data


def finite(text):
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return ("number", struct.pack("d", float(text)))


def python_value(text, spell):
    """Tagged, so that True is not 1 and -0.0 is not 0. Duplicate keys stay."""

    def convert(value):
        if isinstance(value, str):
            return spell(value)
        if isinstance(value, dict):
            return {"pairs": [(spell(key), convert(item)) for key, item in value["pairs"]]}
        return [convert(item) for item in value] if isinstance(value, list) else value

    hooks = {"parse_int": finite, "parse_float": finite, "parse_constant": finite}
    return convert(json.loads(text, object_pairs_hook=lambda pairs: {"pairs": pairs}, **hooks))


def test_the_strict_reader_agrees_with_python(probe):
    rng = random.Random(1)
    sound = [random_document(rng).encode() for _ in range(3000)]
    refusals = 0
    for data, answer in ask(probe, "any", sound + [damage(rng, data) for data in sound * 5]):
        try:
            expected = python_value(data.decode(), lambda text: text.encode().hex())
        except ValueError:  # malformed, not UTF-8, not finite, or a lone surrogate
            assert answer == REFUSED, data
            refusals += 1
        else:
            assert answer != REFUSED, data
            assert python_value(answer, str) == expected, data
    assert 5000 < refusals < 15000


def nearest(text, digits, least_exponent, past_exponent):
    """Rounds exactly, half to even; None on overflow."""
    exact = abs(Fraction(text))
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= exact < Fraction(2) ** exponent
    unit = Fraction(2) ** max(exponent - digits + 1, least_exponent)
    rounded = round(exact / unit) * unit
    return None if rounded >= 2**past_exponent else math.copysign(float(rounded), -1 if text[0] == "-" else 1)


FORMATS = {"f32": (np.float32, 24, -149, 128), "f64": (np.float64, 53, -1074, 1024)}


def awkward_numbers(rng, dtype, digits, least_exponent, past_exponent):
    yield from ["0", "-0", "-0.0e999", "7.038531e-26", "1." + "0" * 2000 + "1", "0." + "0" * 900 + "1e901"]
    yield str(2**past_exponent - 2 ** (past_exponent - digits - 1))
    yield str(2**past_exponent - 2 ** (past_exponent - digits - 1) - 1)
    yield from (repr(2.0**exponent) for exponent in range(least_exponent, past_exponent))
    yield from (random_number(rng) for _ in range(2000))
    patterns = np.frombuffer(rng.randbytes(4000), dtype)
    everyday = [dtype(rng.uniform(-1000, 1000)) for _ in range(300)]
    for value in [*patterns[np.isfinite(patterns)], *everyday, dtype(0)]:
        yield repr(float(value))
        with localcontext(prec=2000):
            tie = (Decimal(float(value)) + Decimal(float(np.nextafter(value, dtype(np.inf))))) / 2
            yield from (f"{tie:e}", f"{tie.next_plus():e}", f"{tie.next_minus():e}", f"{tie:.16e}", f"{tie:.18e}")


@pytest.mark.parametrize("type_name", FORMATS)
def test_numbers_round_correctly_and_print_shortest(probe, locale, type_name):
    dtype, *shape = FORMATS[type_name]
    for text, answer in ask(probe, type_name, list(awkward_numbers(random.Random(2), dtype, *shape)), locale):
        expected = nearest(text, *shape)
        if expected is None:
            assert answer == REFUSED, text
            continue
        bits, written = answer.split()
        assert bits == dtype(expected).tobytes().hex(), text
        assert json.loads(written, parse_float=Decimal) == Decimal(np.format_float_scientific(dtype(expected))), text
        assert written.startswith("-") == text.startswith("-")


@pytest.mark.parametrize("type_name", ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"])
def test_integers_are_exact(probe, type_name):
    rng = random.Random(3)
    limits = np.iinfo(f"{type_name[0]}{int(type_name[1:]) // 8}")
    edges = [edge + step for edge in (limits.min, 0, limits.max) for step in (-1, 0, 1)]
    texts = [f"{edge}{tail}" for edge in edges for tail in ("", ".0", ".00e0", ".5", "e1", ".0000000000000000000001")]
    for text, answer in ask(probe, type_name, texts + [random_number(rng) for _ in range(1000)]):
        exact = Fraction(text)
        if exact.denominator == 1 and limits.min <= exact <= limits.max:
            assert answer == f"{np.array(int(exact), limits.dtype).tobytes().hex()} {exact}"
        else:
            assert answer == REFUSED, text


def test_python_reads_the_strings_that_we_write(probe):
    strings = [chr(code) + "x" for code in [*range(1, 300), 0xFFFF, 0x10FFFF] if code != 0x85]
    for text, answer in ask(probe, "string", [json.dumps(string) for string in strings]):
        assert json.loads(answer.split(" ", 1)[1]) == json.loads(text)


def load_under_a_gigabyte(probe, path):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))

    done = subprocess.run([probe, path], preexec_fn=cap, capture_output=True, text=True, check=False)
    path.unlink()
    return done.returncode, done.stdout


def test_a_million_points_load_under_a_gigabyte(probe, tmp_path):
    point = {"position": [-0.12345678901234568, 0.9876543210987654, 0.25], "color": [255, 128, 64, 255]}
    item = json.dumps(point, indent=4).replace("\n", "\n" + " " * 8)
    with (tmp_path / "big.json").open("w") as file:
        file.writelines(['{"points": [// a comment\n', *[(item + ",") * 999] * 1001, item, "]}"])
    assert load_under_a_gigabyte(probe, tmp_path / "big.json") == (0, "1000000 0.25 64\n")


def test_too_many_values_are_refused_under_a_gigabyte(probe, tmp_path):
    (tmp_path / "big.json").write_text("[" + "0," * 2**25 + "0]")
    status, message = load_under_a_gigabyte(probe, tmp_path / "big.json")
    assert status == 1
    assert "more keys and values than the limit" in message
