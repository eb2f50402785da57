"""The inspector's page in Chromium, against survivors, droneshow and snapshots."""

import contextlib
import json
import math
import signal
import subprocess

import pytest
from browser import browser, console_problems  # noqa: F401
from page_driver import Page
from page_support import VOLERY_INSPECT, call, environment, inspector
from time_limit import TIME_LIMIT

from volery.tools.inspect.live import Live

pytestmark = pytest.mark.exhaustive

# As WebDriver spells them.
ENTER, TAB, ESCAPE, DOWN, HOME, END = "\ue007", "\ue004", "\ue00c", "\ue015", "\ue011", "\ue010"

# Nothing acts on these drones, so each stays where it is put.
STILL = {"name": "Still", "sequences": [{"duration": 10000, "components": {"DampingComponent": {"factor": 1}}}]}


@pytest.fixture
def start(build_dir, source_dir, tmp_path):
    """Starts a program, and returns once it has announced itself."""
    (tmp_path / "still.timeline").write_text(json.dumps(STILL))
    commands = {
        "survivors": [build_dir / "examples/survivors", "--headless"],
        "droneshow": [build_dir / "app/droneshow", "sim", "--drones=120", f"--timeline={tmp_path}/still.timeline"],
    }
    with contextlib.ExitStack() as stack:

        def start(name):
            command = [*commands[name], "--inspect", "--threads", "1"]
            program = stack.enter_context(subprocess.Popen(command, cwd=source_dir, env=environment(tmp_path)))
            stack.callback(program.kill)
            while not list(tmp_path.glob(f"{program.pid}-*.json")):
                with pytest.raises(subprocess.TimeoutExpired):
                    program.wait(0.01)
            return program

        yield start


@pytest.fixture
def open_page(browser, tmp_path):  # noqa: F811
    """The test fails if the page has written an error to the console."""
    with contextlib.ExitStack() as stack:

        def open_page(*arguments):
            process = stack.enter_context(inspector(tmp_path, "--no-browser", *arguments))
            page = Page(browser, process.address)
            page.server = process
            return page

        yield open_page
        problems = console_problems(browser)
        browser.get("about:blank")
    assert problems == []


def box(path):
    return f'#entity input[aria-label="{path}"]'


def label(path):
    return f'#entity [data-path="{path}"] .label'


def system(name):
    return f'#schedule [data-system="{name}"]'


def ask(page, entity, path, **more):
    """The program's own answer, to hold the page against."""
    return call(page.address, "value", id=entity, path=path, **more)["value"]


def edit(page, entity, path, number):
    page.type(box(path), str(number), ENTER)
    page.wait(lambda: ask(page, entity, path) == pytest.approx(number))


def run_ticks(page, ticks):
    """The page is told to look at once, as when its tab comes to the front."""
    tick = page.tick() + ticks
    call(page.address, "step", ticks=ticks)
    page.browser.execute_script("document.dispatchEvent(new Event('visibilitychange'))")
    page.wait(lambda: page.tick() == tick)


def shown_vector(page, entity, path):
    """Once the page has caught up with the paused program."""
    expected = pytest.approx(ask(page, entity, path), rel=1e-4, abs=1e-6)
    parts = f'#entity [data-path="{path}"] input'
    page.wait(lambda: [float(text) for text in page.texts(parts)] == expected)
    return [float(text) for text in page.texts(parts)]


def blamed(page):
    page.find(f'#blame [data-tick="{page.tick()}"]')
    return page.texts("#blame .by")


@pytest.fixture
def game(start, open_page, tmp_path, monkeypatch):
    """Paused early in the match, before a slow browser has let the bots play half of it."""
    monkeypatch.setenv("VOLERY_INSPECT_DIR", str(tmp_path))
    with contextlib.closing(Live(start("survivors").pid)) as holder:
        while "tick" not in (status := holder.call({"call": "pause", "on": True})):
            assert status["trouble"] == "stalled"
        page = open_page()
        page.expect("#condition", "Paused")
        run_ticks(page, max(60 - page.tick(), 1))
        while ask(page, "0", "Game.mode") != "Playing":
            run_ticks(page, 5)
        yield page


@pytest.fixture
def show(start, open_page):
    start("droneshow")
    page = open_page()
    page.pause()
    return page


def test_a_monster_takes_the_speed_that_is_typed_and_stands_still_without_health(game):
    game.click("#groups .item", "Monsters")
    monster = game.open_first("monster blob")
    edit(game, monster, "Health.points", 1000)

    def speeds():
        """Walls, shots and other monsters have their say too, so any one tick may be off."""
        for _ in range(40):
            run_ticks(game, 10)
            yield math.hypot(*shown_vector(game, monster, "Body.velocity"))

    for speed in (1, 4):
        edit(game, monster, "Monster.speed", speed)
        assert pytest.approx(speed, rel=0.1) in speeds()
    game.expect("#groups .tables .detail", "speed: 4")  # it has a table of its own, beside the other blobs'

    game.find(f"{system('Walk')}.runs .cost")
    game.click('[aria-label="Remove Health"]')
    game.expect(f"{system('Walk')}.skips .why", "lacks Health")
    before = shown_vector(game, monster, "Body.position")
    run_ticks(game, 10)
    assert shown_vector(game, monster, "Body.position") == before
    game.click(label("Body.position"))
    game.expect("#blame li", "it lacks Health")
    game.click("#schedule .segments button", "Writers")
    assert game.texts("#schedule .skips b") == game.texts("#schedule .system b") == ["Attract", "Walk", "Fly"]


def test_going_back_names_the_system_that_hurt_the_player(game):
    hero = game.open_first("hero")
    # The bots dodge too well to wait for a bite.
    monster = call(game.address, "entities", query="Monsters", offset=0, limit=1)["items"][0]["id"]
    for path, value in {"Health.points": 1000, "Body.position": ask(game, hero, "Body.position")}.items():
        assert call(game.address, "set", id=monster, path=path, value=value) == {}
    run_ticks(game, 10)
    run_ticks(game, 100)
    present = game.tick()
    game.click(label("Health.points"))
    game.find("#plot .line")
    game.click('[aria-label="Back 100 ticks"]')
    game.expect("#condition", "100 ticks ago")
    assert game.tick() == present - 100
    game.wait(lambda: not game.texts("#entity input"))  # the past cannot be edited

    def points(tick):
        return ask(game, hero, "Health.points", tick=tick)

    bite = next(tick for tick in range(present - 100, 0, -1) if points(tick) < points(tick - 1))
    if bite != game.tick():
        game.click("#previous-change")
    game.wait(lambda: game.tick() == bite)
    assert blamed(game) == ["Endure"]
    assert game.text("#blame .shift") == f"{points(bite - 1):g} → {points(bite):g}"
    game.expect('[data-path="Health.points"] .value', f"{points(bite):g}")
    assert "of 256 MiB" in game.text("#memory")

    game.click("#pause", "Run")
    game.wait(lambda: game.tick() > present)


def test_references_are_links_and_markup_stays_text(game):
    hero = game.open_first("hero")
    weapon = ask(game, hero, "Gear.weapon")
    game.click('[data-path="Gear.weapon"] a')
    game.shows_entity(weapon)
    markup = '"><img src=x onerror=alert(1)><b>&amp;'
    game.type(box("Item.name"), markup, ENTER)
    assert game.open_first("onerror") == weapon
    game.expect("#entities .name", markup)
    game.expect("#entity .title", markup)
    assert game.texts("main img, #entities b") == []
    game.browser.back()
    game.shows_entity(hero)
    game.browser.forward()
    game.shows_entity(weapon)


def test_each_kind_of_field_can_be_edited(game):
    game.click(label("Map.tiles"))
    for _ in range(17):  # past the items that come with the entity
        game.click('[aria-label="Next items of Map.tiles"]')
    game.wait(lambda: game.texts(box("Map.tiles[287]")) == [str(ask(game, "0", "Map.tiles[287]"))])
    edit(game, "0", "Map.tiles[280]", 7)
    game.type(box("Map.tiles[281]"), "seven", ENTER)
    game.expect(".refusal", "“seven” is not a number")

    door = game.open_first("door")
    was_open = ask(game, door, "Door.open")
    game.click(box("Door.open"))
    game.wait(lambda: ask(game, door, "Door.open") is not was_open)
    game.find('select[aria-label="Look.figure"]').send_keys("Gem")
    game.wait(lambda: ask(game, door, "Look.figure") == "Gem")

    hero = game.open_first("hero")
    game.click('[aria-label="Edit Gear.armour"]')
    game.press(hex(int(door)), ENTER)
    game.wait(lambda: ask(game, hero, "Gear.armour") == door)
    game.click("#entity .head .link", "child")
    game.expect("#entities .item", "bow")
    assert len(game.texts("#entities .item")) == 1


def test_a_drone_is_found_pushed_and_explained(show):
    show.click('[aria-label="Next entities"]')
    show.expect("#entities .pager", "51–100 of 120")
    drone = show.open_first("77v1")
    assert drone == str(1 << 32 | 77)

    start = shown_vector(show, drone, "Transform.position")
    edit(show, drone, "Target.value.y", 500)
    run_ticks(show, 10)
    assert shown_vector(show, drone, "Transform.position") == start
    show.expect(f"{system('Steer')}.skips .why", "lacks Steering")

    edit(show, drone, "Velocity.value.x", 60)
    run_ticks(show, 120)
    assert shown_vector(show, drone, "Transform.position")[0] == pytest.approx(start[0] + 120, rel=1e-3)
    show.click(label("Transform.position"))
    show.type("#tick", "-100", ENTER)
    show.expect("#condition", "100 ticks ago")
    assert blamed(show) == ["Move"]
    show.wait(
        lambda: float(show.text('[data-path="Transform.position"] .plain')) == pytest.approx(start[0] + 20, rel=1e-3)
    )

    # The middle of the plot is the middle of the history.
    kept = call(show.address, "status")["history"]
    show.click("#plot .chart svg")
    show.wait(lambda: abs(show.tick() - (kept["first"] + kept["last"]) / 2) <= 4)
    show.find("#slider").send_keys(HOME)
    show.wait(lambda: show.tick() == kept["first"])

    show.click('[aria-label="To the present"]')
    show.find(".adder select").send_keys("Steering")
    show.click(".adder button")
    show.find(f"{system('Steer')}.runs")
    show.type(box("Damping.factor"), "7", ENTER)
    show.expect('[data-path="Damping.factor"] .refusal', "1")
    assert ask(show, drone, "Damping.factor") == 1


def test_typing_survives_a_refresh(show):
    drone = show.open_first("3v1")
    edit(show, drone, "Velocity.value.x", 60)
    show.click("#pause", "Run")
    show.type(box("Transform.position.x"), "-12")
    for _ in range(2):
        tick = show.tick()
        show.wait(lambda: show.tick() > tick)  # noqa: B023
    assert show.text(box("Transform.position.x")) == "-12"
    show.press(ESCAPE)
    show.wait(lambda: show.text(box("Transform.position.x")) != "-12")
    assert ask(show, drone, "Transform.position.x") > -1


def test_the_keyboard_alone_is_enough(start, open_page):
    start("droneshow")
    page = open_page()
    page.press("?")
    page.expect("dialog[open]", "Pause or run")
    page.press(ESCAPE, "p")
    page.expect("#condition", "Paused")
    page.press("g", DOWN, DOWN, ENTER)
    page.expect("#entities h2", "Drones")
    page.press("j")
    page.expect("#entities .pager", "51–100")
    page.press("e", DOWN, ENTER)
    drone = page.value("document.activeElement.dataset.id")
    page.shows_entity(drone)
    assert page.value("getComputedStyle(document.activeElement).outlineStyle") == "solid"

    page.press("f")
    for _ in page.texts("#entity .label"):
        if not page.has_focus(label("Velocity.value")):
            page.press(DOWN)
    page.press(ENTER, TAB, "9", ENTER)
    page.wait(lambda: ask(page, drone, "Velocity.value.x") == 9)
    tick = page.tick()
    page.press(ESCAPE, ".", ".", ".")
    page.wait(lambda: page.tick() == tick + 3)
    page.find('#previous-change[aria-disabled="false"]')
    page.press("[")
    page.wait(lambda: page.tick() < tick + 3)
    assert blamed(page) == ["the inspector"]
    page.press("s", END, ENTER)
    page.find("#schedule .system:last-child .details")

    unnamed = "[...document.querySelectorAll('button, input, select, a')]"
    unnamed += ".filter((each) => !(each.ariaLabel || each.labels?.length || each.textContent))"
    assert page.value(f"{unnamed}.map((each) => each.outerHTML)") == []


@pytest.mark.parametrize("name", ["survivors", "droneshow"])
def test_a_lost_program_is_reported_and_the_next_is_attached(start, open_page, name):
    first = start(name)
    page = open_page()
    first.kill()
    page.expect("#trouble", f"Lost {name} (process {first.pid}): it has ended or crashed")
    second = start(name)
    page.expect("#masthead", f"process {second.pid}")
    page.expect("#condition", "Running")
    assert page.text("#trouble") == ""


def test_a_stalled_program_and_an_ended_server_are_reported(start, open_page):
    program = start("droneshow")
    page = open_page()
    program.send_signal(signal.SIGSTOP)
    page.expect("#trouble", "does not answer")
    program.send_signal(signal.SIGCONT)
    page.expect("#condition", "Running")
    assert page.problems() == []
    page.server.terminate()
    page.expect("#trouble", "volery inspect has ended")
    assert all("net::ERR_" in problem for problem in page.problems())


def test_two_snapshots_open_at_their_first_difference(build_dir, source_dir, tmp_path, open_page):
    files = [tmp_path / "ours.snap", tmp_path / "theirs.snap"]
    for seed, file in enumerate(files):
        command = [build_dir / "app/droneshow", "sim", "--drones=20", "--until=1", f"--seed={seed}", f"--save={file}"]
        subprocess.run(command, cwd=source_dir, check=True, capture_output=True, timeout=TIME_LIMIT)
    command = [*VOLERY_INSPECT[:-1], "snapshot", *files]
    told = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True, timeout=TIME_LIMIT)
    _, entity, path, _, ours, _, _, _, theirs, *_ = told.stdout.split()

    page = open_page(*files, "--schema", source_dir / "schema/show.ecs")
    row = page.find("#entity .row.chosen.differs")
    assert page.text("#entity .title .id") == entity.rstrip(":")
    assert path.startswith(row.get_attribute("data-path"))
    assert [page.text(f".chosen .value:nth-child({side}) .differs .plain") for side in (2, 3)] == [ours, theirs]
    assert page.texts("#entity input, #pause") == []
    page.press("]")
    page.find('#differences .item:nth-of-type(2)[aria-current="true"]')
