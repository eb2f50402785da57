"""A behaviour takes one schema entry, one C function and some JSON."""

import shutil
import subprocess

from sim_support import DT, Show, assert_close

SCHEMA = """
component Wind : DataDriven { shared speed: f32 = 7 @min(0); }

system ApplyWind in Physics.ForceGenerator {
  read Wind;
  accumulate Force;
}
"""

BODY = """
SHOW_SYSTEM(ApplyWind) {
    out->force.value.x = in->wind.speed;
}
"""


def test_a_copy_of_the_project_gains_a_component_and_a_system(source_dir, tmp_path):
    def run(*command, status=0):
        done = subprocess.run(command, cwd=copy, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert done.returncode == status, done.stdout
        return done.stdout

    def append(name, text):
        (copy / name).write_text((copy / name).read_text() + text)

    copy = tmp_path / "project"
    shutil.copytree(source_dir, copy, symlinks=True, ignore=shutil.ignore_patterns(".*", "build", "build-*"))
    run("meson", "setup", "build", "-Dbuildtype=plain", "-Dapp=disabled", "-Dexamples=false", "-Ddispatch=false")
    rebuild = ("ninja", "-C", "build", "app/droneshow")
    run(*rebuild)
    show = Show.create(copy / "build/app/droneshow", tmp_path / "show")
    show.timeline((1, {"Wind": {}}), (1, {"WindComponent": {"speed": 20}}))
    assert "`Wind`" in show.run("sim", status=1).stderr

    append("schema/forces.ecs", SCHEMA.replace("read Wind", "read Wnd"))
    told = run(*rebuild, status=1)
    line = (copy / "schema/forces.ecs").read_text().splitlines().index("  read Wnd;") + 1
    assert f"schema/forces.ecs:{line}:8: error" in told and "did you mean `Wind`?" in told

    shutil.copyfile(source_dir / "schema/forces.ecs", copy / "schema/forces.ecs")
    append("schema/forces.ecs", SCHEMA)
    append("app/systems/forces.c", BODY)
    run(*rebuild, "generated/show_tests")
    assert_close(show.after(90).velocity, [(60 * 7 + 30 * 20) * DT, 0, 0], 1e-4)
    tested = run("meson", "test", "-C", "build", "--no-rebuild", "--suite", "generated", "--verbose", "show parsers")
    assert "Wind" in tested
