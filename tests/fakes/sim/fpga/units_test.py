#!/usr/bin/python3
"""Programs, compute units and streams between kernels, as a host of XRT sees them."""

import json
import sys
import unittest
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, SCRATCH, execute  # noqa: E402

HOST = Path("tests/fakes/sim/fpga/units_host").absolute()
SCHEDULES = ("late", "eager", "1", "2", "3", "4")

TALLY = """
extern "C" void tally(int* out, int count) {
  static int launches = 0;
  ++launches;
  for (int i = 0; i < count; ++i) out[i] = launches;
}
"""
TALLY_LINKS = "nk=tally:3:a.b.c\nsp=c.out:DDR[2]\n"

PIPE = """
#include <hls_stream.h>
extern "C" void send(const int* in, int count, hls::stream<int>& to) {
  for (int i = 0; i < count; ++i) to.write(in[i]);
}
extern "C" void negate(hls::stream<int>& from, hls::stream<int>& to) {
#pragma HLS interface ap_ctrl_none port=return
  while (true) to.write(-from.read());
}
extern "C" void receive(int* out, int count, hls::stream<int>& from) {
  for (int i = 0; i < count; ++i) out[i] = from.read();
}
"""
PIPE_LINKS = "sc=send_1.to:negate_1.from:16\nsc=negate_1.to:receive_1.from:16\n"
PIPED = "0..-999\n-10000..-10999\n-20000..-20999\n"


def stand_in(name, source, links):
    code, config, binary = (SCRATCH / f"{name}.{ending}" for ending in ("cpp", "cfg", "xclbin"))
    code.write_text(source)
    config.write_text(f"[connectivity]\n{links}")
    result = execute(CLRIG, "compile", "--config", config, "-o", binary, code)
    assert result.returncode == 0, result.stderr
    return binary


class Scenes(unittest.TestCase):
    binary: Path

    def play(self, *words, verb="run", device="xilinx-u250", options=()):
        """What the host prints. It releases next to nothing, so its leaks are left out."""
        report = SCRATCH / "report.json"
        self.result = execute(CLRIG, verb, "--device", device, "--time-limit", "100", *options,
                              "--report", report, "--", HOST, self.binary, *words)
        self.findings = [finding for finding in json.loads(report.read_text())["findings"]
                         if finding["rule"] != "leak"]
        return self.result.stdout

    def expect(self, *findings):
        found = {f"{finding['severity']}[{finding['rule']}]" for finding in self.findings}
        self.assertEqual(found, set(findings), self.result.stderr)


class ProgramsAndUnits(Scenes):
    other: Path

    @classmethod
    def setUpClass(cls):
        cls.binary = stand_in("tally", TALLY, TALLY_LINKS)
        cls.other = stand_in("other", TALLY, "nk=tally:2\n")

    def test_a_device_holds_one_binary_which_needs_no_build(self):
        self.assertEqual(self.play("programs", self.binary, self.other),
                         "build 0\nsame 0\nother -5\nwhile a kernel lives -5\nafterwards 0\n")
        self.expect()

    def test_each_trait_can_be_switched_off(self):
        override = SCRATCH / "lax.toml"
        override.write_text('base = "xilinx-u250"\n[fpga]\none_binary_at_a_time = false\n')
        self.assertIn("\nother 0\n",
                      self.play("programs", self.binary, self.other, device=override))
        override.write_text('base = "xilinx-u250"\n[fpga]\ncompute_units = false\n'
                            "builds_at_creation = false\n")
        self.assertEqual(self.play("tally", "tally:{a}", device=override),
                         "not built at creation\nerror -46\n")

    def test_a_source_is_refused(self):
        self.assertEqual(self.play("source"), "error -59\n")
        self.assertIn("the device takes only binaries", self.result.stderr)

    def test_a_golden_case_makes_its_binary_all_the_same(self):
        result = execute(CLRIG, "golden", "--device", "xilinx-u250", "--device-count", "2",
                         "testdata/golden/binary")
        self.assertEqual(result.returncode, 0, result)
        self.assertIn("\n1 passed", result.stdout)

    def test_each_of_several_devices_holds_a_binary_of_its_own(self):
        self.assertEqual(self.play("devices", self.other, self.other, self.binary,
                                   options=("--device-count", "3")),
                         "0000:01:00.1 -5\n0000:02:00.1 0\n0000:03:00.1 0\n")

    def test_a_bad_count_of_devices_is_named(self):
        for words, reason in ((("0",), "from 1 to 64, not 0"), (("65",), "from 1 to 64"),
                              (("two",), "a whole number"),
                              (("2", "--backend", "pocl"), "needs --backend sim")):
            result = execute(CLRIG, "run", "--device-count", *words, "--", "true")
            self.assertEqual(result.returncode, 2)
            self.assertIn(reason, result.stderr)

    def test_a_name_chooses_compute_units(self):
        self.assertEqual(self.play("units", "tally"), "a 1\nb 1\nc 4\nbeyond -30\n")
        self.assertEqual(self.play("units", "tally:{c,absent,a}"), "a 1\nc 4\nbeyond -30\n")
        self.assertEqual(self.play("units", "tally:{a, b}"), "error -46\n")
        self.assertEqual(self.play("units", "tally:{d}"), "error -6\n")
        self.assertIn('kernel "tally" has no compute unit d, only a, b, c', self.result.stderr)

    def test_a_launch_goes_to_the_least_used_unit(self):
        names = ["tally:{a}"] * 2 + ["tally:{a,b}"] * 4
        self.assertEqual(self.play("tally", *names).split(),
                         ["1..1", "2..2", "1..1", "2..2", "3..3", "3..3"])
        self.expect()


class Streams(Scenes):
    @classmethod
    def setUpClass(cls):
        cls.binary = stand_in("pipe", PIPE, PIPE_LINKS)

    def test_launches_take_turns_on_every_schedule(self):
        for schedule in SCHEDULES:
            with self.subTest(schedule):
                self.assertEqual(self.play("pipe", options=("--schedule", schedule)), PIPED)
                self.expect()

    def test_exploring_finds_nothing(self):
        self.play("pipe", verb="explore")
        self.expect()
        self.assertEqual(self.result.returncode, 0)

    def test_they_work_on_other_devices_and_without_checks(self):
        for device in "fpga", "strict":
            self.assertEqual(self.play("pipe", device=device), "not built at creation\n" + PIPED)
            self.expect()
        self.assertEqual(self.play("pipe", options=("--no-check",)), PIPED)

    def test_a_stream_takes_only_a_null_value(self):
        self.assertEqual(self.play("stream-arguments"), "0\n-51\n-30\n")
        self.assertIn("it is a stream", self.result.stderr)

    def test_a_free_running_kernel_cannot_be_launched(self):
        self.assertEqual(self.play("launch-free-running"), "error -48\n")
        self.assertIn("it starts by itself", self.result.stderr)

    def test_a_conflict_that_a_stream_may_order_is_a_warning(self):
        self.assertEqual(self.play("in-place"), "-1..-1000\n")
        self.expect("warning[read-write-race]")
        self.assertIn("unless a stream orders them", self.result.stderr)

    def test_both_ends_on_an_in_order_queue_are_a_deadlock(self):
        for schedule in SCHEDULES[:3]:
            with self.subTest(schedule):
                self.assertEqual(self.play("one-queue", options=("--schedule", schedule)), "-5\n")
                self.expect("error[stream-deadlock]")
                [finding] = self.findings
                self.assertIn("to.write(in[i])", finding["sites"][0]["text"])
                self.assertEqual([call["role"] for call in finding["calls"]],
                                 ["launched by", "holds back"])
                self.assertIn("CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", finding["fix"])

    def test_a_reader_that_gets_too_few_is_a_deadlock_however_the_host_waits(self):
        for way, options in ("wait", ()), ("callback", ()), ("poll", ("--kernel-time-limit", "1")):
            with self.subTest(way):
                self.assertEqual(self.play("too-few", way, options=options), "-5\n")
                self.expect("error[stream-deadlock]")
                self.assertIn('kernel "receive"', self.findings[0]["message"])
                self.assertEqual("time limit" in self.findings[0]["message"], way == "poll")

    def test_a_deadlock_fails_its_command_also_without_checks(self):
        self.assertEqual(self.play("one-queue", options=("--no-check",)), "-5\n")

    def test_another_thread_may_yet_free_a_launch(self):
        for way in "enqueued", "released":
            for schedule in SCHEDULES[:3]:
                with self.subTest(way=way, schedule=schedule):
                    self.assertEqual(self.play("late", way, options=("--schedule", schedule)),
                                     "-1..-1000\n")
                    self.expect()

    def test_a_planned_failure_of_the_writer_is_no_deadlock(self):
        self.play("in-place", options=("--fail", "clEnqueueTask:1:late"))
        self.assertEqual(self.result.stdout, "error -14\n")
        self.assertNotIn("stream-deadlock", self.result.stderr)


if __name__ == "__main__":
    unittest.main()
