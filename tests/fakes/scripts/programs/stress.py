"""Makes calls from threads, callbacks, generators and finalizers, until the very end."""

import atexit
import os
import sys
import threading

from opencl import Callback, Lane, cl

sys.setswitchinterval(1e-5)
calls_in_callbacks = []


def reads(lane):
    while True:
        yield lane.read()


def work(rounds):
    lane = Lane()
    callback = Callback(lambda *_: calls_in_callbacks.append(cl.clFlush(lane.second)))
    for number in range(rounds):
        lane.after_a_write(callback)
        code = compile("\n" * (number % 50) + "value = next(reads(lane))", "<string>", "exec")
        exec(code, {"lane": lane, "reads": reads})
    return callback


def for_ever():
    lane = Lane()
    lane.write(True)
    while True:
        lane.read()


class Finalized:
    def __init__(self):
        self.finish, self.queue = cl.clFinish, Lane().first

    def __del__(self):
        self.finish(self.queue)


kept = [Finalized() for _ in range(20)]
callbacks = []
workers = [threading.Thread(target=lambda: callbacks.append(work(100))) for _ in range(4)]
for thread in workers + [threading.Thread(target=for_ever, daemon=True) for _ in range(3)]:
    thread.start()
for thread in workers:
    thread.join()
atexit.register(lambda: Lane().race())  # at exit
os.write(1, b"%d\n" % len(calls_in_callbacks))
