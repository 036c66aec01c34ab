#!/usr/bin/python3
"""The comparison must notice each way in which a client can do worse than on POCL."""

import unittest

import clients
from compare import complaints, flawless

CLIENT = clients.Client("client", [], clients.read_umat, optional="svm")
BASELINE = "add: passed\nsvm: passed\nblur: off by 2\n"


def compare(output, status=0, baseline=BASELINE):
    return complaints(
        CLIENT,
        clients.Run(0, 1, CLIENT.read(baseline), ""),
        clients.Run(status, 1, CLIENT.read(output), ""),
    )


class CompareTest(unittest.TestCase):
    def test_what_fails_on_pocl_may_fail(self):
        self.assertEqual(compare(BASELINE), [])

    def test_a_failed_or_missing_case_counts(self):
        self.assertEqual(compare("add: ran on the CPU"), ["add: ran on the CPU"])
        self.assertEqual(compare("svm: passed"), ["add: SKIPPED without a word"])

    def test_an_optional_case_may_be_skipped_but_not_fail(self):
        self.assertEqual(compare("add: passed\nsvm: SKIPPED"), [])
        self.assertEqual(compare("add: passed\nsvm: FAILED"), ["svm: FAILED"])

    def test_without_pocl_every_case_must_pass(self):
        run = clients.Run(0, 1, CLIENT.read(BASELINE), "")
        self.assertEqual(complaints(CLIENT, flawless(run), run), ["blur: off by 2"])

    def test_the_status_counts(self):
        self.assertEqual(compare(BASELINE, status=3), ["the status was 3"])

    def test_an_empty_baseline_proves_nothing(self):
        self.assertIn("nothing passed on POCL", compare(BASELINE, baseline="")[0])

    def test_reads_a_failed_query_of_clinfo(self):
        output = "[a/0]  CL_DEVICE_NAME  x\n[a/0]  CL_DEVICE_TYPE  <get : error -30>\n"
        self.assertEqual(
            clients.read_clinfo(output),
            {"CL_DEVICE_NAME": "passed", "CL_DEVICE_TYPE": "<get : error -30>"},
        )

    def test_cuts_the_device_out_of_a_pytest_case(self):
        device = "<context factory for <pyopencl.Device 'a' on 'b'>>"
        output = f"t.py::test_a[{device}-1] PASSED\nt.py::test_a[{device}-2] FAILED\n"
        self.assertEqual(
            clients.read_pytest(output), {"test_a[1]": "passed", "test_a[2]": "FAILED"}
        )

    def test_reads_a_failed_group_of_clblast(self):
        output = (
            "* Starting tests for the \x1b[1m'SDOT'\x1b[0m routine.\n* Testing 'a' for 'b':\n"
            "   ::X\n   Pass rate 66.7%: 2 passed / 0 skipped / \x1b[31m1 failed\n"
        )
        self.assertEqual(
            clients.read_clblast(output), {"SDOT 'a' for 'b', 2 tests": "FAILED 1 times"}
        )


if __name__ == "__main__":
    unittest.main()
