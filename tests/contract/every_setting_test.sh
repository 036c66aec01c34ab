#!/usr/bin/env bash
# Usage: every_setting_test.sh PROGRAM
# Runs the simulator's half of the suite on each built-in device under each kind of schedule.
set -euo pipefail

for device in strict embedded fpga cpu nvidia-h100; do
  for schedule in eager late 7; do
    echo "--clrig_device=$device --clrig_schedule=$schedule"
    "$1" --gtest_brief=1 --clrig_backend=sim --clrig_device="$device" --clrig_schedule="$schedule"
  done
done
