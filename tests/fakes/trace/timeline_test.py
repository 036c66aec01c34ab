#!/usr/bin/python3
"""The two files as their readers see them, and --timeline on the command line."""

import json
import re
import sys
import unittest
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

sys.path[:0] = ["tests/support", "tests/fakes/trace"]
from browser import Browser  # noqa: E402
from clrig_command import CLIENT, CLRIG, SCRATCH, execute, run  # noqa: E402

HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;\\<!--@SCRIPT@\\xffé"
SCENES = Path("tests/fakes/trace/scenes").absolute()
SPECIMEN = Path("tests/fakes/gtest/specimen").absolute()
SMALL, LARGE, SMALL_JSON = (SCRATCH / name for name in ("small.html", "large.html", "small.json"))


def setUpModule():
    execute(SCENES, "small", SMALL, SMALL_JSON).check_returncode()
    execute(SCENES, "large", LARGE).check_returncode()


class Trace:
    """A .json timeline, held to the rules by which Perfetto reads one."""

    def __init__(self, path):
        events = json.loads(path.read_text("utf-8"), parse_float=Decimal)["traceEvents"]
        names = {(e["pid"], e.get("tid")): e["args"]["name"] for e in events if e["ph"] == "M"}
        self.processes = [name for (_, thread), name in names.items() if thread is None]
        threads = [thread for _, thread in names if thread]
        assert len(set(threads)) == len(threads) and min(threads) > len(self.processes)

        self.slices = sorted((e for e in events if e["ph"] == "X"), key=lambda e: e["ts"])
        tracks = defaultdict(list)
        for event in self.slices:
            track = tracks[event["tid"]]
            assert not track or track[-1]["ts"] + track[-1]["dur"] <= event["ts"], event
            track.append(event)
            event["track"] = names[event["pid"], event["tid"]]

        def around(point):
            [found] = [e for e in tracks[point["tid"]] if 0 < point["ts"] - e["ts"] < e["dur"]]
            return found["name"]

        starts = {e["id"]: e for e in events if e["ph"] == "s"}
        self.flows = []
        for end in (e for e in events if e["ph"] == "f"):
            start = starts.pop(end["id"])
            assert start["ts"] < end["ts"] and start["name"] == end["name"] and end["bp"] == "e"
            self.flows.append((around(start), end["name"], around(end)))
        assert not starts

    def on(self, track):
        return [e["name"] for e in self.slices if e["track"].startswith(track)]


class ForPerfetto(unittest.TestCase):
    def test_has_tracks_flows_and_findings(self):
        trace = Trace(SMALL_JSON)
        self.assertEqual(trace.on("queue 1"), ["write", "quick", "gated (never ran)"])
        self.assertEqual(trace.on("queue 2"), ["slow", HOSTILE, "write (never ran)"])
        race = f"error[read-write-race]: kernel {HOSTILE} may start too early"
        self.assertEqual(trace.on("findings"), [race])
        self.assertIn("read by work-item (3) k.cl:7: x[i] = ", Path(SMALL_JSON).read_text())
        for flow in [("slow", "wait list", "quick"), ("quick", "host waits for", "Finish"),
                     ("WriteBuffer", "enqueues", "write"), (race, "written by", "write"),
                     ("user event 1 (never set)", "wait list", "gated (never ran)"),
                     (race, "read by", HOSTILE)]:
            self.assertIn(flow, trace.flows)


class Limits(unittest.TestCase):
    def test_a_long_run_says_what_is_left_out(self):
        page = SCRATCH / "long.html"
        execute(SCENES, "long", page).check_returncode()
        head = page.read_text("utf-8").partition('"slices":')[0]
        self.assertIn("made 200023 calls. Only the first 100000 and the last 100000", head)
        self.assertIn('"23 calls left out"', head)


class Command(unittest.TestCase):
    FILE = SCRATCH / "run.json"

    def test_the_log_outlasts_a_crash_also_unchecked(self):
        result = run("--no-check", "--timeline", self.FILE, CLIENT, "twice", "unawaited", "crash")
        self.assertEqual(result.returncode, -9)
        trace = Trace(self.FILE)
        self.assertEqual(trace.on("queue 1"), ["write", "twice", "read", "twice (never ran)"])
        self.assertRegex(trace.slices[0]["args"]["place"], r"client\.cc:\d+")

    def test_each_process_has_its_own_lanes(self):
        run("--timeline", self.FILE, "sh", "-c", f"{CLIENT} schedule; {CLIENT} platforms")
        self.assertEqual(Trace(self.FILE).processes[:2], ["process 1: client", "process 2: client"])

    def test_a_real_driver_gets_estimates(self):
        run("--backend", "pocl", "--timeline", self.FILE, CLIENT, "schedule")
        self.assertEqual(Trace(self.FILE).on("queue 1"),
                         ["write (estimated)", "read (estimated)", "read (estimated)"])

    def test_explore_draws_the_schedule_that_shows_the_finding(self):
        program = SCRATCH / "read_not_waited"
        execute("gcc", "-g", "testdata/hostbugs/read_not_waited.c", "-o", program, "-lOpenCL",
                "-pthread").check_returncode()
        result = execute(CLRIG, "explore", "--no-check", "--schedule", "eager", "--seeds", "0",
                         "--timeline", self.FILE, program, "bug")
        schedule = re.search(r"repeat: --schedule (\S+)", result.stderr)[1]
        self.assertNotEqual(schedule, "eager")
        self.assertIn(f'schedule {schedule}"', self.FILE.read_text())
        marked = [event["name"] for event in Trace(self.FILE).slices
                  if "findings" in event.get("args", {})]
        self.assertRegex(marked[0], "^read")

    def test_each_golden_case_has_its_own_lanes_and_lines(self):
        cases = [f"testdata/golden/{name}/{name}.golden.toml" for name in ("saxpy", "scan")]
        for words in [], ["--no-check"]:
            execute(CLRIG, "golden", "--timeline", self.FILE, *words, *cases).check_returncode()
            trace = Trace(self.FILE)
            self.assertEqual(trace.processes[:2], cases)
            [launch] = [event for event in trace.slices if event["name"] == "saxpy"]
            self.assertRegex(launch["args"]["place"], rf"^{cases[0]}:\d+$")

    def test_a_test_program_draws_its_first_failure(self):
        execute(SPECIMEN, "--gtest_filter=RigTest.Introduces:Refusal.*",
                f"--clrig_timeline={self.FILE}")
        self.assertRegex(self.FILE.read_text(), r'"title":"Refusal\.OnASchedule"')
        self.assertRegex(Trace(self.FILE).on("findings")[0], r"^error\[argument-unset\]")

    def test_a_bad_file_is_refused_before_the_run(self):
        kept = SCRATCH / "notes.txt"
        for words, cause in [([kept], "must end in .html"),
                             ([SCRATCH / "missing/run.html"], "No such file"),
                             ([self.FILE, "--report", self.FILE], "the same file")]:
            kept.write_text("kept")
            result = run("--timeline", *words, "echo", "ran")
            self.assertEqual((result.returncode, result.stdout, kept.read_text()), (2, "", "kept"))
            self.assertIn(cause, result.stderr)

    def test_a_report_that_would_replace_other_work_spares_the_timeline(self):
        notes = SCRATCH / "notes.txt"
        notes.write_text("kept")
        run("--timeline", self.FILE, "true")
        earlier = self.FILE.read_text()
        result = run("--timeline", self.FILE, "--report", notes, "true")
        self.assertEqual((result.returncode, self.FILE.read_text()), (2, earlier))


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser(SCRATCH / "profile")
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.events("Runtime.exceptionThrown", "Log.entryAdded",
                                             "Runtime.consoleAPICalled"), [])
        self.assertEqual(len(self.browser.events("Network.requestWillBeSent")), 1)

    def each(self, selector, expression="it.textContent"):
        return self.browser.evaluate(
            f"[...document.querySelectorAll({selector!r})].map((it) => {expression})")

    def boxes(self, selector):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")

    def box(self, name):
        index = self.browser.evaluate(
            f"slices.find((slice) => slice.name === {json.dumps(name)}).index")
        return self.boxes(f"rect[data-slice='{index}'], [data-slice='{index}'] rect")[0]

    def middle(self, name):
        box = self.box(name)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def arrows(self, kind):
        return self.each(f".arrow.{kind}",
                         "slices[it.dataset.from].name + ' > ' + slices[it.dataset.to].name")

    def test_draws_lanes_arrows_and_the_race(self):
        self.browser.open(SMALL, (1600, 900))
        self.assertEqual(self.each(".lane .name"), ["host", "user events", "queue 1", "queue 2"])
        self.assertCountEqual(self.arrows("list"),
                              ["slow > quick", "user event 1 > gated", "user event 2 > write"])
        self.assertIn("quick > Finish", self.arrows("host"))
        self.assertEqual(self.each(".kernel.unfinished"), ["gatednever ran"])

        rings, [join] = self.boxes(".mark.error .ring"), self.boxes(".join")
        racers = [self.middle("write"), self.middle(HOSTILE)]
        for ring, (x, y), end in zip(rings, racers, ("left", "right"), strict=True):
            self.assertTrue(ring["left"] < x < ring["right"] and ring["top"] < y < ring["bottom"])
            self.assertAlmostEqual(join[end], x, delta=2)
        self.assertRegex("|".join(self.each(".caption")),
                         r"^written by scenes\.cc:\d+\|read by scenes\.cc:\d+\|read-write-race$")

    def test_no_box_hides_another_and_short_ones_stay_visible(self):
        self.browser.open(SMALL, (1600, 900))
        boxes = self.boxes(".slice rect")
        for i, a in enumerate(boxes):
            for b in boxes[:i]:
                self.assertTrue(a["y"] != b["y"] or a["left"] >= b["right"] - 1, (a, b))
        # They take 10 microseconds and 2 seconds.
        self.assertGreater(self.box("quick")["width"], 50)
        self.browser.press("t")
        self.assertGreater(self.box("slow")["width"], 1000)
        lane = self.box("slow")["y"]
        narrow = [box["width"] for box in self.boxes(".crowd.kernel") if box["y"] < lane]
        self.assertGreaterEqual(min(narrow), 2)

    def test_names_stay_text(self):
        self.browser.open(SMALL)
        self.browser.mouse("Moved", *self.middle(HOSTILE))
        self.assertEqual(self.each("#tip:not([hidden]) h3"), [f"{HOSTILE} on queue 2"])
        self.browser.drag(*self.middle(HOSTILE), by=0)
        self.assertEqual(self.each("#details h3"), [f"{HOSTILE} on queue 2"])
        [finding] = self.each(".finding")
        self.assertIn(f"kernel {HOSTILE} may start too early", finding)
        self.assertIn("wait for <b>the write</b>", finding)
        self.assertIn("read by work-item (3) k.cl:7  x[i] = <img src=y>;", finding)
        self.assertEqual((self.each("img"), len(self.each("script"))), ([], 2))

    def test_the_keyboard_reaches_the_details(self):
        self.browser.open(SMALL)
        self.browser.press("ArrowRight", "ArrowRight")
        self.assertRegex(self.each("#details")[0],
                         r"^quick on queue 1.*10 µs.*scenes\.cc:\d+.*slow on queue 2 \(wait list\)")
        self.browser.press("ArrowDown")
        self.assertRegex(self.each("#details h3")[0], "on queue 2$")
        self.browser.press("Escape")
        self.assertEqual(self.each("#details"), [""])

    def test_zooms_and_pans(self):
        self.browser.open(SMALL, (1600, 900))
        before, (x, y) = self.box("quick"), self.middle("quick")
        self.browser.mouse("Wheel", x, y, deltaX=0, deltaY=-200)
        self.assertAlmostEqual(self.box("quick")["width"], 2 * before["width"], delta=3)
        self.browser.drag(x, y, by=100)
        self.assertAlmostEqual(self.middle("quick")[0], x + 100, delta=2)
        self.browser.press("ArrowRight", shift=True)
        self.assertLess(self.middle("quick")[0], x)
        self.browser.press("0")
        self.assertAlmostEqual(self.box("quick")["x"], before["x"], delta=1)

    def test_follows_the_colour_scheme(self):
        def background():
            return self.each("body", "getComputedStyle(it).backgroundColor")

        self.browser.open(SMALL, scheme="light")
        light = background()
        self.browser.open(SMALL, scheme="dark")
        self.assertNotEqual(background(), light)
        self.each("#theme", "it.click()")
        self.assertEqual(background(), light)

    def test_a_large_run_opens_on_its_finding_and_draws_few_elements(self):
        self.browser.open(LARGE)
        self.assertIn("30,002 commands", self.each("#summary")[0])
        self.assertEqual(len(self.boxes(".mark .ring")), 2)
        self.assertGreater(self.box("slow")["width"], 50)
        self.browser.press("0")
        self.assertEqual(len(self.boxes(".mark .ring")), 2)
        self.assertLess(len(self.each("#chart *", "0")), 2000)

    def test_opens_on_the_process_at_fault_and_offers_the_others(self):
        page = SCRATCH / "two.html"
        run("--timeline", page, "sh", "-c", f"{CLIENT} twice; {CLIENT} overrun")
        self.browser.open(page)
        self.assertEqual(self.each("#sheet", "it.value"), ["process 2: client"])
        self.assertEqual(self.each(".kernel .strong"), ["overrun"])
        self.assertTrue(self.boxes(".mark.current .ring"))
        self.each("#sheet", "(it.selectedIndex = 0, it.dispatchEvent(new Event('change')))")
        self.assertEqual(self.each(".kernel .strong"), ["twice"])
        self.assertFalse(self.boxes(".mark.error .ring"))

    def test_a_run_without_calls_says_so(self):
        page = SCRATCH / "empty.html"
        execute(CLRIG, "run", "--timeline", page, "true", "<i>").check_returncode()
        self.browser.open(page)
        self.browser.press("ArrowDown", "n", "+", "t")
        self.assertEqual(self.each("h1"), ["true <i>"])
        self.assertIn("no OpenCL call", self.each(".note")[0])


if __name__ == "__main__":
    unittest.main()
