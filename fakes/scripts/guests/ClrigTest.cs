// Add this file to a .NET test project. Under `clrig run`, a finding then fails the test that has
// caused it. Anywhere else it does nothing.
//
//   public sealed class BlurTests : IDisposable {
//     readonly ClrigTest clrig = new ClrigTest("BlurTests");
//     public void Dispose() => clrig.Dispose();
//   }

using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Clrig {
  /// <summary>What clrig has found in a test, or has missed there.</summary>
  public sealed class ClrigException : Exception {
    /// <summary>The message has the findings as clrig prints them.</summary>
    public ClrigException(string message) : base(message) {}
  }

  /// <summary>
  /// One test, from its construction until it is disposed. The OpenCL calls of this thread, and of
  /// the threads and tasks that it starts, belong to it. So tests may run in parallel.
  /// </summary>
  public sealed class ClrigTest : IDisposable {
    const string Library = "libclrig_icd.so";
    [DllImport(Library)] static extern uint clrigBeginTest(byte[] name);
    [DllImport(Library)] static extern void clrigSetThreadTest(uint test);
    [DllImport(Library)] static extern void clrigExcuse(uint test, byte[] rule, byte[] place, int expected);
    [DllImport(Library)] static extern void clrigRunPendingWork();
    [DllImport(Library)] static extern void clrigEndTest(uint test);
    [DllImport(Library)] static extern IntPtr clrigJudgeTest(uint test, int hasSucceeded);
    [DllImport("libdl.so.2")] static extern IntPtr dlopen(byte[] path, int flags);

    /// <summary>Whether this process runs under clrig.</summary>
    public static bool IsChecked { get; } = LoadLibrary();

    static readonly AsyncLocal<uint> Current =
        new AsyncLocal<uint>(change => clrigSetThreadTest(change.CurrentValue));

    readonly uint outer;
    uint number;

    /// <summary>The name appears in findings. By default it is that of the calling method.</summary>
    public ClrigTest([CallerMemberName] string name = "") {
      if (!IsChecked) return;
      outer = Current.Value;
      Current.Value = number = clrigBeginTest(Encoded(name));
    }

    /// <summary>The test fails unless it has such a finding, which then fails nothing.</summary>
    public void Expect(string rule, string at = "*") { Excuse(rule, at, 1); }

    /// <summary>Such findings in this test fail nothing.</summary>
    public void Suppress(string rule, string at = "*") { Excuse(rule, at, 0); }

    /// <summary>Throws ClrigException if the test has a finding, or lacks an expected one.</summary>
    public void Dispose() { End(true); }

    /// <summary>As Dispose. A test that has failed or was skipped need not have what it expects.</summary>
    public void End(bool hasPassed) {
      if (number == 0) return;
      clrigRunPendingWork();
      string verdict = Decoded(clrigJudgeTest(number, hasPassed ? 1 : 0));
      clrigEndTest(number);
      if (Current.Value == number) Current.Value = outer;
      number = 0;
      // The first line is the place alone.
      if (verdict != "") throw new ClrigException(verdict.Substring(verdict.IndexOf('\n') + 1).TrimEnd());
    }

    void Excuse(string rule, string at, int expected) {
      if (number != 0) clrigExcuse(number, Encoded(rule), Encoded(at), expected);
    }

    // Once it is loaded, the runtime finds it by the name that it has inside.
    static bool LoadLibrary() {
      const int Lazily = 1;
      string path = Path.Combine(Environment.GetEnvironmentVariable("CLRIG_CHANNEL") ?? "/dev/null", Library);
      return File.Exists(path) && dlopen(Encoded(path), Lazily) != IntPtr.Zero;
    }

    static byte[] Encoded(string text) { return Encoding.UTF8.GetBytes(text + "\0"); }

    static string Decoded(IntPtr text) {
      int size = 0;
      while (Marshal.ReadByte(text, size) != 0) ++size;
      var bytes = new byte[size];
      Marshal.Copy(text, bytes, 0, size);
      return Encoding.UTF8.GetString(bytes);
    }
  }
}
