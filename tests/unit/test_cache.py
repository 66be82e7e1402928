import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import snapshot

from canitorch.cells.envs.cache import DISK_RESERVE, Cache, Need, cache_budget
from canitorch.cells.envs.recipe import Recipe
from canitorch.core.errors import BadInput, CouldNotRun
from canitorch.core.processes import Cancellation

SIZE = 100_000
DIGEST = "-0123456789ab"


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path, 3.5 * SIZE, Cancellation())


def need(name, built=None, size=SIZE):
    def build(folder):
        (folder / "content").write_bytes(b"x" * SIZE)
        time.sleep(0.02)
        if built is not None:
            built.append(name)

    return Need(name + DIGEST, build, size, size)


def use(cache, *names, built=None):
    for name in names:
        with cache.use(need(name, built)) as folder:
            assert (folder / "content").stat().st_size == SIZE
            time.sleep(0.02)


def names(cache):
    return [entry.name.removesuffix(DIGEST) for entry in cache.entries()]


def test_the_least_recently_used_goes_first(cache):
    use(cache, "a", "b", "c", "a", "d")
    assert names(cache) == ["c", "a", "d"]


def test_one_in_use_never_goes(cache):
    with cache.use(need("held")):
        use(cache, "a", "b", "c")
        assert names(cache) == ["held", "b", "c"]
        cache.prune(0)
        assert names(cache) == ["held"]


def test_more_cells_than_fit_wait_their_turn(cache):
    sizes, done = [], threading.Event()

    def watch():
        while not done.wait(0.01):
            sizes.append(len(list(cache.path("").glob("*/content"))))

    with ThreadPoolExecutor(7) as pool:
        pool.submit(watch)
        try:
            list(pool.map(lambda name: use(cache, name), "abcdefgh"))
        finally:
            done.set()
    assert max(sizes) == 3


def test_two_that_want_one_build_it_once(cache):
    built = []
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: use(cache, "a", built=built), range(4)))
    assert built == ["a"]


def test_a_half_built_entry_is_built_afresh(cache):
    cache.path("a" + DIGEST).mkdir(parents=True)
    (cache.path("a" + DIGEST) / "debris").touch()
    use(cache, "a")
    assert not (cache.path("a" + DIGEST) / "debris").exists()


def test_clearing_leaves_what_the_cache_did_not_make(cache):
    theirs = [cache.root / name for name in ("downloads/thesis.pdf", "entries/diary/monday.txt")]
    for path in [*theirs, cache.downloads / "uv/wheel"]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("text")
    use(cache, "a")
    cache.prune(0)
    assert set(snapshot(cache.root / "downloads")) == {"thesis.pdf"}
    assert set(snapshot(cache.root / "entries")) == {"diary/monday.txt"}


def test_what_can_never_fit_evicts_nothing(cache):
    use(cache, "a")
    with pytest.raises(CouldNotRun, match="Raise --budget"), cache.use(need("big", size=4 * SIZE)):
        pass
    assert names(cache) == ["a"]


def test_the_end_of_the_disk_stays_free(tmp_path):
    size = shutil.disk_usage(tmp_path).free - DISK_RESERVE / 2
    unlimited = Cache(tmp_path, 1e18, Cancellation())
    with pytest.raises(CouldNotRun, match="disk is too full"), unlimited.use(need("a", size=size)):
        pass


def test_new_pins_are_another_environment():
    recipes = [Recipe("1.5.1", "3.7", pins, "slim") for pins in (("pytest",), ("pytest<7",))]
    assert recipes[0].name != recipes[1].name


def test_budgets():
    assert [cache_budget(each) for each in ("10", "10GB", "1.5 g", "500MB")] == [
        1e10,
        1e10,
        1.5e9,
        5e8,
    ]
    with pytest.raises(BadInput, match="Write it like 10GB"):
        cache_budget("10,5")


def environment(name, **files):
    def build(folder):
        (packages := folder / "lib/python3.9/site-packages").mkdir(parents=True)
        for file, letter in files.items():
            (packages / file).write_bytes(letter.encode() * SIZE)

    return Need(name + DIGEST, build, 1, 1)


def on_disk(cache):
    statuses = (each.stat() for each in cache.root.rglob("*") if each.is_file())
    return sum({each.st_ino: each.st_size for each in statuses}.values())


def test_equal_files_are_kept_once_and_counted_once(tmp_path):
    cache = Cache(tmp_path, 100 * SIZE, Cancellation())
    contents = {
        "a": {"lib": "x", "own": "a"},
        "b": {"lib": "x", "own": "b"},
        "c": {"lib": "x", "own": "b"},
    }
    for name, files in contents.items():
        with cache.use(environment(name, **files)):
            time.sleep(0.02)
    assert names(cache) == ["a", "b", "c"]
    for name, left in [("a", 3), ("b", 2), ("c", 2)]:
        assert on_disk(cache) // SIZE == left and cache.size() == pytest.approx(
            left * SIZE, abs=0.8 * SIZE
        )
        found = cache.path(name + DIGEST).glob("lib/*/*/*")
        assert {e.name: e.read_text() for e in found} == {
            f: e * SIZE for f, e in contents[name].items()
        }
        assert cache.remove(name + DIGEST)
    assert on_disk(cache) == cache.size() == 0


def test_eviction_goes_on_until_the_shared_files_have_made_room(cache):
    for name in "abc":
        with cache.use(environment(name, one="x", two="y", three="z")):
            pass
    on_top = Need(f"d{DIGEST}", print, SIZE, SIZE, base=f"c{DIGEST}")
    with (
        cache.use(environment("c")),
        pytest.raises(CouldNotRun, match="no room"),
        cache.use(on_top),
    ):
        pass
    assert names(cache) == ["a", "b", "c"]
    use(cache, "d")
    assert names(cache) == ["d"] and on_disk(cache) // SIZE == 1


def test_a_source_file_of_another_time_is_not_shared(tmp_path):
    cache = Cache(tmp_path, 100 * SIZE, Cancellation())
    for name in "ab":
        with cache.use(environment(name, **{"module.py": "x"})):
            time.sleep(0.02)
    assert on_disk(cache) // SIZE == 2
