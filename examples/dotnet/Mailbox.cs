using System;
using System.Runtime.InteropServices;

// Passes a number through the device, with one queue for each direction.
public static class Mailbox {
  public static int Echo(int number, bool waitForUpload) {
    IntPtr platform, device, none = IntPtr.Zero, source = Marshal.AllocHGlobal(4);
    clGetPlatformIDs(1, out platform, none);
    clGetDeviceIDs(platform, AllDevices, 1, out device, none);
    IntPtr context = clCreateContext(none, 1, ref device, none, none, none);
    IntPtr up = clCreateCommandQueue(context, device, 0, none);
    IntPtr down = clCreateCommandQueue(context, device, 0, none);
    IntPtr buffer = clCreateBuffer(context, ReadWrite, 4, none, none);

    Marshal.WriteInt32(source, number);
    clEnqueueWriteBuffer(up, buffer, false, 0, 4, source, 0, none, none);
    if (waitForUpload) clFinish(up);
    clEnqueueReadBuffer(down, buffer, true, 0, 4, out number, 0, none, none);
    clFinish(up);

    Marshal.FreeHGlobal(source);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(up);
    clReleaseCommandQueue(down);
    clReleaseContext(context);
    return number;
  }

  static void Main() { Echo(42, waitForUpload: false); }

  const string OpenCL = "libOpenCL.so.1";
  const ulong AllDevices = 0xFFFFFFFF, ReadWrite = 1;
  [DllImport(OpenCL)] static extern int clGetPlatformIDs(uint size, out IntPtr platform, IntPtr count);
  [DllImport(OpenCL)] static extern int clGetDeviceIDs(IntPtr platform, ulong type, uint size, out IntPtr device, IntPtr count);
  [DllImport(OpenCL)] static extern IntPtr clCreateContext(IntPtr properties, uint count, ref IntPtr device, IntPtr callback, IntPtr data, IntPtr code);
  [DllImport(OpenCL)] static extern IntPtr clCreateCommandQueue(IntPtr context, IntPtr device, ulong properties, IntPtr code);
  [DllImport(OpenCL)] static extern IntPtr clCreateBuffer(IntPtr context, ulong flags, long size, IntPtr host, IntPtr code);
  [DllImport(OpenCL)] static extern int clEnqueueWriteBuffer(IntPtr queue, IntPtr buffer, bool blocking, long offset, long size, IntPtr host, uint count, IntPtr list, IntPtr done);
  [DllImport(OpenCL)] static extern int clEnqueueReadBuffer(IntPtr queue, IntPtr buffer, bool blocking, long offset, long size, out int value, uint count, IntPtr list, IntPtr done);
  [DllImport(OpenCL)] static extern int clFinish(IntPtr queue);
  [DllImport(OpenCL)] static extern int clReleaseMemObject(IntPtr buffer);
  [DllImport(OpenCL)] static extern int clReleaseCommandQueue(IntPtr queue);
  [DllImport(OpenCL)] static extern int clReleaseContext(IntPtr context);
}
