"""Just enough OpenCL through ctypes, which every version of Python has. The tests install it as a
package, so that the places are those of its callers."""

from ctypes import CDLL, CFUNCTYPE, byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p

cl = CDLL("libOpenCL.so.1")
for name in ("Context", "CommandQueue", "Buffer", "ProgramWithSource", "Kernel"):
    getattr(cl, "clCreate" + name).restype = c_void_p
cl.clEnqueueMapBuffer.restype = c_void_p
Callback = CFUNCTYPE(None, c_void_p, c_int, c_void_p)
ZERO, FOUR = c_size_t(0), c_size_t(4)
SOURCE = c_int(42)

platform, device = c_void_p(), c_void_p()
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(device), None)
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))


class Lane:
    """Two queues and a buffer."""

    def __init__(self):
        self.first, self.second = (
            c_void_p(cl.clCreateCommandQueue(context, device, c_uint64(0), None)) for _ in "12")
        self.buffer = c_void_p(cl.clCreateBuffer(context, c_uint64(1), FOUR, None, None))

    def write(self, blocking, event=None):
        return cl.clEnqueueWriteBuffer(self.first, self.buffer, blocking, ZERO, FOUR, byref(SOURCE),
                                       0, None, event)

    def read(self):
        value = c_int(0)
        code = cl.clEnqueueReadBuffer(self.second, self.buffer, 1, ZERO, FOUR, byref(value), 0,
                                      None, None)
        if code != 0:
            raise OSError(code)
        return value.value

    def finish(self):
        cl.clFinish(self.first)

    def race(self):
        self.write(False)
        self.read()
        self.finish()

    def after_a_write(self, callback):
        event = c_void_p()
        self.write(False, byref(event))
        cl.clSetEventCallback(event, 0, callback, None)
        self.finish()
        cl.clReleaseEvent(event)

    def unmapped(self):
        self.write(True)
        address = cl.clEnqueueMapBuffer(self.first, self.buffer, 1, c_uint64(1), ZERO, FOUR, 0,
                                        None, None, None)
        cl.clEnqueueUnmapMemObject(self.first, self.buffer, c_void_p(address), 0, None, None)
        self.finish()
        return c_int.from_address(address)

    def launch(self, body, local=1):
        source = c_char_p(b"kernel void k(global int* x) { %s }" % body)
        program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(source), None, None))
        cl.clBuildProgram(program, 0, None, None, None, None)
        kernel = c_void_p(cl.clCreateKernel(program, b"k", None))
        cl.clSetKernelArg(kernel, 0, c_size_t(8), byref(self.buffer))
        size = byref(c_size_t(local))
        return cl.clEnqueueNDRangeKernel(self.first, kernel, 1, None, size, size, 0, None, None)
