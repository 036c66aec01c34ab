"""Checks that each client passes under `clrig run` what it passes on POCL. `check` starts this."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from clients import PASSED, Client, Clrig, Driver, Pocl, Run, all_clients


def passed(run: Run) -> list[str]:
    return [case for case, outcome in run.outcomes.items() if outcome == PASSED]


def flawless(run: Run) -> Run:
    """The baseline of a client that POCL cannot run."""
    return Run(0, 0, dict.fromkeys(run.outcomes, PASSED), "")


def complaints(client: Client, baseline: Run, run: Run) -> list[str]:
    found = [f"the status was {run.status}"] if run.status != 0 else []
    if not passed(baseline):
        found.append("nothing passed on POCL, so there is nothing to compare")
    for case in passed(baseline):
        outcome = run.outcomes.get(case, "SKIPPED without a word")
        is_excused = outcome.startswith("SKIPPED") and re.match(client.optional, case)
        if outcome != PASSED and not is_excused:
            found.append(f"{case}: {outcome}")
    return found


def check(client: Client, pocl: Driver, clrig: Driver) -> bool:
    baseline = pocl.run(client) if client.runs_on_pocl else None
    on_pocl = f"{len(passed(baseline))} passed" if baseline else "it does not run"
    print(f"{client.name}: {on_pocl} on POCL", flush=True)
    if baseline and not passed(baseline):
        print(baseline.log)
    # Several clients load the binaries that they have cached only on their second run.
    for attempt in ("first", "second"):
        run = clrig.run(client)
        print(f"  {len(passed(run))} on the {attempt} run under clrig", flush=True)
        if found := complaints(client, baseline or flawless(run), run):
            print(run.log, *(f"FAILED {client.name}: {line}" for line in found), sep="\n")
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="check", description=__doc__, allow_abbrev=False)
    parser.add_argument("built", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--all", action="store_true", help="add the slow and large clients")
    options, run_options = parser.parse_known_args()

    with tempfile.TemporaryDirectory() as folder:
        pocl = Pocl(Path(folder, "pocl"))
        clrig = Clrig(Path(folder, "clrig"), options.built, run_options)
        results = [
            check(client, pocl, clrig)
            for client in all_clients(options.built)
            if client.is_quick or options.all
        ]
    print(f"{results.count(True)} clients passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
