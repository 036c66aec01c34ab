import numpy as np
import pyopencl as cl
import pytest

SOURCE = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }"


def twice(values, wait_for_upload):
    context = cl.create_some_context(interactive=False)
    uploads, work = cl.CommandQueue(context), cl.CommandQueue(context)
    buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, values.nbytes)
    kernel = cl.Program(context, SOURCE).build().twice
    upload = cl.enqueue_copy(uploads, buffer, values, is_blocking=False)
    uploads.flush()
    kernel(work, values.shape, None, buffer, wait_for=[upload] if wait_for_upload else [])
    upload.wait()
    result = np.empty_like(values)
    cl.enqueue_copy(work, result, buffer)
    return list(result)


def test_waits():
    assert twice(np.int32([1, 2]), wait_for_upload=True) == [2, 4]


def test_forgets_to_wait():
    assert twice(np.int32([1, 2]), wait_for_upload=False) == [2, 4]


@pytest.mark.clrig_expect("ordering")
def test_the_race_is_found():
    twice(np.int32([1, 2]), wait_for_upload=False)
