// Usage: mono DotnetHost.exe BINARY [bank] [no-copy-back]
// Makes the calls that Hastlayer makes, in its order: one pinned array goes to a card and comes
// back, and another thread waits for it. Like Hastlayer, it releases no event and no program.

using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading.Tasks;

static class DotnetHost {
  const string Library = "libOpenCL.so.1";
  const uint PlatformName = 0x0902;
  const ulong Accelerator = 1 << 3, Profiling = 1 << 1, ToHost = 1;
  const ulong ReadWrite = 1, UseHostPointer = 1 << 3, ExtensionPointer = 1UL << 31;

  [StructLayout(LayoutKind.Sequential)]
  struct BankAndPointer {
    public ulong Bank;
    public IntPtr Host, Unused;
  }

  [DllImport(Library)] static extern int clGetPlatformIDs(uint room, IntPtr[] found, out uint count);
  [DllImport(Library)] static extern int clGetPlatformInfo(
      IntPtr platform, uint name, UIntPtr room, byte[] value, out UIntPtr size);
  [DllImport(Library)] static extern int clGetDeviceIDs(
      IntPtr platform, ulong type, uint room, IntPtr[] found, out uint count);
  [DllImport(Library)] static extern IntPtr clCreateContext(
      IntPtr properties, int count, IntPtr[] devices, IntPtr notify, IntPtr data, out int code);
  [DllImport(Library)] static extern IntPtr clCreateProgramWithBinary(
      IntPtr context, int count, IntPtr[] devices, UIntPtr[] sizes, IntPtr[] binaries,
      int[] statuses, out int code);
  [DllImport(Library)] static extern int clBuildProgram(
      IntPtr program, int count, IntPtr[] devices, string options, IntPtr notify, IntPtr data);
  [DllImport(Library)] static extern IntPtr clCreateKernel(IntPtr program, string name, out int code);
  [DllImport(Library)] static extern IntPtr clCreateCommandQueue(
      IntPtr context, IntPtr device, ulong properties, out int code);
  [DllImport(Library)] static extern IntPtr clCreateBuffer(
      IntPtr context, ulong flags, UIntPtr size, IntPtr host, out int code);
  [DllImport(Library)] static extern IntPtr clCreateBuffer(
      IntPtr context, ulong flags, UIntPtr size, ref BankAndPointer host, out int code);
  [DllImport(Library)] static extern int clSetKernelArg(
      IntPtr kernel, uint index, UIntPtr size, ref IntPtr value);
  [DllImport(Library)] static extern int clEnqueueMigrateMemObjects(
      IntPtr queue, uint count, IntPtr[] buffers, ulong flags, uint waits, IntPtr[] waitList,
      out IntPtr done);
  [DllImport(Library)] static extern int clEnqueueTask(
      IntPtr queue, IntPtr kernel, uint waits, IntPtr[] waitList, out IntPtr done);
  [DllImport(Library)] static extern int clFinish(IntPtr queue);
  [DllImport(Library)] static extern int clReleaseMemObject(IntPtr buffer);
  [DllImport(Library)] static extern int clReleaseKernel(IntPtr kernel);
  [DllImport(Library)] static extern int clReleaseCommandQueue(IntPtr queue);
  [DllImport(Library)] static extern int clReleaseContext(IntPtr context);

  static void Check(int code) {
    if (code != 0) throw new InvalidOperationException("OpenCL error " + code);
  }

  static string NameOf(IntPtr platform) {
    Check(clGetPlatformInfo(platform, PlatformName, UIntPtr.Zero, null, out UIntPtr size));
    var name = new byte[(int)size];
    Check(clGetPlatformInfo(platform, PlatformName, size, name, out size));
    return Encoding.UTF8.GetString(name).TrimEnd('\0');
  }

  static IntPtr[] FindCards() {
    Check(clGetPlatformIDs(0, null, out uint count));
    var platforms = new IntPtr[count];
    Check(clGetPlatformIDs(count, platforms, out count));
    IntPtr platform = platforms.Single(each => NameOf(each) == "Xilinx");
    Check(clGetDeviceIDs(platform, Accelerator, 0, null, out count));
    var cards = new IntPtr[count];
    Check(clGetDeviceIDs(platform, Accelerator, count, cards, out count));
    return cards;
  }

  static IntPtr LoadKernel(IntPtr context, IntPtr[] cards, byte[] binary) {
    GCHandle pin = GCHandle.Alloc(binary, GCHandleType.Pinned);
    IntPtr program = clCreateProgramWithBinary(
        context, cards.Length, cards, cards.Select(_ => (UIntPtr)binary.Length).ToArray(),
        cards.Select(_ => pin.AddrOfPinnedObject()).ToArray(), new int[cards.Length], out int code);
    pin.Free();
    Check(code);
    Check(clBuildProgram(program, cards.Length, cards, null, IntPtr.Zero, IntPtr.Zero));
    IntPtr kernel = clCreateKernel(program, "square_cells", out code);
    Check(code);
    return kernel;
  }

  static IntPtr NewBuffer(IntPtr context, IntPtr host, int bytes, bool namesBank) {
    const ulong flags = ReadWrite | UseHostPointer;
    var first = new BankAndPointer { Bank = 1UL << 31, Host = host };
    int code;
    IntPtr buffer =
        namesBank
            ? clCreateBuffer(context, flags | ExtensionPointer, (UIntPtr)bytes, ref first, out code)
            : clCreateBuffer(context, flags, (UIntPtr)bytes, host, out code);
    Check(code);
    return buffer;
  }

  static void Main(string[] words) {
    IntPtr[] cards = FindCards();
    IntPtr context =
        clCreateContext(IntPtr.Zero, cards.Length, cards, IntPtr.Zero, IntPtr.Zero, out int code);
    Check(code);
    IntPtr kernel = LoadKernel(context, cards, File.ReadAllBytes(words[0]));

    foreach (IntPtr card in cards) {
      IntPtr queue = clCreateCommandQueue(context, card, Profiling, out code);
      Check(code);
      int[] cells = { 4, 1, 2, 3, 4 };  // a count, and so many numbers
      GCHandle pin = GCHandle.Alloc(cells, GCHandleType.Pinned);
      IntPtr buffer = NewBuffer(context, pin.AddrOfPinnedObject(), sizeof(int) * cells.Length,
                                words.Contains("bank"));
      Check(clSetKernelArg(kernel, 0, (UIntPtr)IntPtr.Size, ref buffer));

      IntPtr[] buffers = { buffer };
      Check(clEnqueueMigrateMemObjects(queue, 1, buffers, 0, 0, null, out IntPtr done));
      Check(clEnqueueTask(queue, kernel, 1, new[] { done }, out done));
      if (!words.Contains("no-copy-back"))
        Check(clEnqueueMigrateMemObjects(queue, 1, buffers, ToHost, 1, new[] { done }, out done));
      Check(Task.Run(() => clFinish(queue)).Result);
      Console.WriteLine(string.Join(" ", cells));

      Check(clReleaseMemObject(buffer));
      pin.Free();
      Check(clReleaseCommandQueue(queue));
    }
    Check(clReleaseKernel(kernel));
    Check(clReleaseContext(context));
  }
}
