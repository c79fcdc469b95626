"""A viewer attached to a running world: what it keeps, whom it answers, and its page."""

import gc
import http.client
import json
import socket
from urllib.parse import urlsplit

import pytest

import gas
from gas import net, view
from gas.authoring import PackWatcher
from gas.engine.tooling import kernel_of, topics_of
from gas.view.steps import Row
from tests.browser import wait_for
from tests.view.fights import RULES, new_world, play


@pytest.fixture
def world(tmp_path):
    return new_world(tmp_path)[0]


@pytest.fixture
def viewer(world):
    with view.attach(world, browser=False) as viewer:
        yield viewer


def get(viewer, path, method="GET", **headers):
    """A path with no slash in front is below the page's own."""
    address = urlsplit(viewer.url)
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=10)
    connection.request(method, path if path[:1] == "/" else address.path + path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode(), response.headers


def ask(viewer, question):
    return json.loads(get(viewer, question)[1])


def names_in(update, kind):
    return [row[3] for step in update["steps"] for row in step[2] if row and row[0] == kind]


def test_it_listens_on_this_machine_and_answers_only_below_its_secret_path(viewer):
    assert viewer._server.socket.getsockname()[0] == "127.0.0.1"
    secret = urlsplit(viewer.url).path
    for path in ("/", "/steps/0", secret[:-2] + "/steps/0", secret[:-1], "/%C3%A9/"):
        assert get(viewer, path)[:2] == (403, "Open the whole address that gas gave.")
    assert get(viewer, "steps/0", Host="another.example")[0] == 403
    for path in ("../page.py", "steps/-1", "steps/" + "9" * 5000, "why"):
        assert get(viewer, path)[0] == 404
    assert get(viewer, "steps/0", "POST")[0] == 501
    status, _, headers = get(viewer, "steps/0", Origin="null")
    assert (status, headers["Access-Control-Allow-Origin"]) == (200, None)
    assert ask(viewer, "why/999") is ask(viewer, "why/1/999") is None


def test_another_page_in_the_browser_can_read_nothing_even_with_the_address(viewer, world, browser):
    with view.attach(world, browser=False) as other:  # Its error page has another origin.
        browser.get(other.url + "missing")
        read = "fetch(arguments[0]).then(() => 'read', () => 'refused').then(arguments[1])"
        assert browser.execute_async_script(read, other.url + "steps/0") == "read"
        assert browser.execute_async_script(read, viewer.url + "steps/0") == "refused"
        assert "CORS" in str(browser.get_log("browser"))


def test_closing_leaves_the_world_as_one_that_never_had_a_viewer(world):
    before = topics_of(world[1])
    viewer = view.attach(world, browser=False)
    viewer.close(), viewer.close()
    assert (kernel_of(world).observers, topics_of(world[1])) == ((), before)
    with pytest.raises(ConnectionRefusedError):
        get(viewer, "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"health": "Helth"}, "did you mean 'Health'"),
        ({"port": 70_000}, "a port is a whole number from 0 to 65535"),
        ({"fps": 0}, "fps must be a number above 0"),
        ({"keep": 0}, "keep"),
    ],
)
def test_a_bad_option_is_refused_and_attaches_nothing(world, options, message):
    with pytest.raises(gas.GasError, match=message):
        view.attach(world, browser=False, **options)
    assert kernel_of(world).observers == ()


def test_a_servers_world_can_be_viewed_but_not_a_clients():
    world = gas.World(gas.loads(RULES), seed="a seed that is too long to be guessed")
    server, client = net.Server(world), net.Client(world.content)
    link = net.Link(server, client)
    with view.attach(world, browser=False) as viewer:
        world.spawn("orc")
        for part in (client, link, server) * 10:
            part.tick(0.1)
        assert names_in(ask(viewer, "steps/0"), "actor") == ["orc"]
    with pytest.raises(gas.GasError, match="attach the viewer to the server's"):
        view.attach(client.world, browser=False)


def test_a_port_that_is_taken_is_a_clear_error(world, viewer):
    with pytest.raises(gas.GasError, match="cannot listen on port"):
        view.attach(world, browser=False, port=urlsplit(viewer.url).port)


def test_a_reader_who_stalls_holds_up_neither_the_game_nor_other_readers(world, viewer):
    with socket.create_connection(("127.0.0.1", urlsplit(viewer.url).port)) as stalled:
        stalled.sendall(b"GET /")
        list(play(world))
        assert names_in(ask(viewer, "steps/0"), "hit") == ["jab", "jab", "ignite", "mend"]


def test_memory_is_bounded_and_what_still_holds_is_never_forgotten(world):
    def rows_after(rounds):
        for _ in range(rounds):
            orc = world.spawn("orc")
            orc.apply_effect("might")
            world.tick(1)
            world.despawn(orc)
        gc.collect()
        return sum(type(each) is Row for each in gc.get_objects())

    world[1].equip("finger", ["ring"])
    with view.attach(world, browser=False, keep=100) as viewer:
        assert rows_after(50) == rows_after(200)
        update = ask(viewer, "steps/0")
    assert 235 < update["header"]["start"] < 250
    assert names_in(update, "effect")[0] == "ring"


def test_a_preview_and_a_call_that_fails_leave_no_rows(world, viewer):
    with world.preview():
        world[1].activate("ignite", world[2])
        world.tick(5)
        assert ask(viewer, "steps/0")["header"]["end"] == 0
    with pytest.raises(KeyError), world.batch():
        world[1].apply_effect("might")
        raise KeyError("the game's own")
    world.tick(1)
    assert names_in(ask(viewer, "steps/0"), "effect") == []


def test_frames_that_are_played_again_replace_those_that_were_wrong(world, viewer):
    hero, orc = world.actors
    snapshot = world.snapshot()
    hero.activate("jab", orc)
    world.tick(1)
    seen = ask(viewer, "steps/0")["steps"][-1][0]
    with world.resimulate(snapshot):
        hero.activate("ignite", orc)
        world.tick(1)
    update = ask(viewer, f"steps/{seen}")
    assert (update["keep"], names_in(update, "hit")) == (1, ["ignite"])


def test_the_page_follows_the_game_and_can_freeze_while_it_goes_on(world, reader):
    hero, orc = world.actors
    with view.attach(world, browser=False, keep=40) as viewer:
        reader.open(viewer.url)
        hero.apply_effect("might")
        world.tick(1)
        power = str(hero.explain("Power")).replace("1 left", "2 left")  # as when it changed
        wait_for(lambda: reader.text("#moment") == "1.000 s · 60f")
        assert reader.keys("f").text("#status") == "Frozen"
        wait_for(lambda: viewer._feed._pinned)
        for _ in range(100):
            orc.apply_effect("cut")
            orc.activate("mend")
            world.tick(1)
        reader.choose('.card[data-actor="1"] .fact[name$="Power"]')
        assert (reader.text("#moment"), reader.explanations(".own")) == ("1.000 s · 60f", [power])
        reader.choose("#freeze")
        wait_for(lambda: reader.text("#moment") == "101.000 s · 6060f")
        assert (reader.state(1), reader.state(2)[0]) == (
            ["Health = 200", "Power = 10"],
            "Health = 7",
        )
        assert "might" not in reader.rows(1)
    wait_for(lambda: reader.text("#status") == "Disconnected")


def test_the_page_shows_an_undo_at_once(world, viewer, reader):
    snapshot = world.snapshot()
    world[2].apply_effect("cut")
    assert reader.open(viewer.url).state(2)[0] == "Health = 180"
    world.restore(snapshot)
    wait_for(lambda: reader.state(2)[0] == "Health = 200")
    assert reader.rows(2) == ["Health"]


def test_the_page_shows_reloads_and_their_errors(world, viewer, reader, tmp_path):
    def save(text):
        (tmp_path / "rules.toml").write_text(text)
        watcher.poll(world), watcher.poll(world)

    watcher = PackWatcher(tmp_path / "rules.toml", interval=0)
    world[1].apply_effect("might")
    reader.open(viewer.url)
    save(RULES.replace('"Power", add = 5', '"Powr", add = 5'))
    wait_for(lambda: "did you mean 'Power'" in reader.text("#banner"))
    save(RULES.replace("add = 5", "add = 50"))
    wait_for(lambda: reader.text("#banner") == "The rules were reloaded.")
    assert reader.state(1)[1] == "Power = 60"


def test_a_saved_page_needs_no_game(world, viewer, reader, tmp_path):
    list(play(world))
    viewer.note("the end")
    viewer.save(tmp_path / "fight.html")
    viewer.close()
    reader.open(tmp_path / "fight.html").click(3.2, 2, "hits")
    assert (reader.text("#status"), reader.text("h2")) == ("", "jab hits orc#2 for 20")
    assert reader.choose('[data-tab="notes"]').explanations() == ["the end"]
