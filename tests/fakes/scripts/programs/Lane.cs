// Just enough OpenCL: two queues and a buffer.

using System;
using System.Runtime.InteropServices;

public sealed class Lane {
  const string Library = "libOpenCL.so.1";
  public delegate void Callback(IntPtr done, int status, IntPtr data);
  [DllImport(Library)] static extern int clGetPlatformIDs(uint size, out IntPtr platform, IntPtr count);
  [DllImport(Library)] static extern int clGetDeviceIDs(IntPtr platform, ulong type, uint size, out IntPtr device, IntPtr count);
  [DllImport(Library)] static extern IntPtr clCreateContext(IntPtr properties, uint count, ref IntPtr device, IntPtr callback, IntPtr data, IntPtr code);
  [DllImport(Library)] static extern IntPtr clCreateCommandQueue(IntPtr context, IntPtr device, ulong properties, IntPtr code);
  [DllImport(Library)] static extern IntPtr clCreateBuffer(IntPtr context, ulong flags, long size, IntPtr host, IntPtr code);
  [DllImport(Library)] static extern int clEnqueueWriteBuffer(IntPtr queue, IntPtr buffer, int blocking, long offset, long size, IntPtr host, uint count, IntPtr list, out IntPtr done);
  [DllImport(Library)] static extern int clEnqueueReadBuffer(IntPtr queue, IntPtr buffer, int blocking, long offset, long size, out int value, uint count, IntPtr list, IntPtr done);
  [DllImport(Library)] static extern int clSetEventCallback(IntPtr done, int status, Callback callback, IntPtr data);
  [DllImport(Library)] static extern int clReleaseEvent(IntPtr done);
  [DllImport(Library)] static extern int clFlush(IntPtr queue);
  [DllImport(Library)] static extern int clFinish(IntPtr queue);

  static readonly IntPtr None = IntPtr.Zero, Source = Marshal.AllocHGlobal(4), Device, Context;
  readonly IntPtr first = clCreateCommandQueue(Context, Device, 0, None);
  readonly IntPtr second = clCreateCommandQueue(Context, Device, 0, None);
  readonly IntPtr buffer = clCreateBuffer(Context, 1, 4, None, None);

  static Lane() {
    IntPtr platform;
    clGetPlatformIDs(1, out platform, None);
    clGetDeviceIDs(platform, 0xFFFFFFFF, 1, out Device, None);
    Context = clCreateContext(None, 1, ref Device, None, None, None);
  }

  public void Write(Callback callback = null) {
    IntPtr done;
    clEnqueueWriteBuffer(first, buffer, 0, 0, 4, Source, 0, None, out done);
    if (callback != null) clSetEventCallback(done, 0, callback, None);
    clReleaseEvent(done);
  }

  public void Read() { int value; clEnqueueReadBuffer(second, buffer, 1, 0, 4, out value, 0, None, None); }
  public void Flush() { clFlush(second); }
  public void Finish() { clFinish(first); }
  public void Race() { Write(); Read(); Finish(); }
}
