// Usage: Program MODE

using System;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Clrig;

static class Program {
  [DllImport("libOpenCL.so.1")] static extern int clGetPlatformIDs(uint size, out IntPtr platform, IntPtr count);
  [DllImport("libc")] static extern void _exit(int status);

  static void Main(string[] words) {
    switch (words[0]) {
      case "lines":
        for (int round = 0; round < 200; ++round) {
          new Lane().Race();  // one
          new Lane().Race();  // two
        }
        Later().Wait();
        break;
      case "throws": Throw(); break;
      case "thread-throws": Start(Throw).Join(); break;
      case "stress": Stress(); break;
      case "tests": Tests(); break;
      case "worker": Worker(); break;
    }
  }

  static async Task Later() {
    await Task.Yield();
    new Lane().Race();  // three
  }

  static void Throw() {
    IntPtr platform;
    if (clGetPlatformIDs(1, out platform, IntPtr.Zero) != 0) throw new InvalidOperationException();
  }

  static Thread Start(ThreadStart body) {
    var thread = new Thread(body) { IsBackground = true };
    thread.Start();
    return thread;
  }

  sealed class Finalized {
    public Lane Lane;
    ~Finalized() { Lane.Flush(); }
  }

  static void Stress() {
    int callbacks = 0;
    var shared = new Lane();
    Lane.Callback callback = delegate { shared.Flush(); Interlocked.Increment(ref callbacks); };
    Start(() => { for (;;) shared.Flush(); });
    Parallel.For(0, 4, worker => {
      var lane = new Lane();
      for (int round = 0; round < 100; ++round) {
        lane.Write(callback);
        lane.Finish();
        new Finalized { Lane = shared };
        if (round % 10 == 0) GC.Collect();
      }
    });
    SpinWait.SpinUntil(() => Volatile.Read(ref callbacks) == 400);
    GC.KeepAlive(callback);
    AppDomain.CurrentDomain.ProcessExit += delegate { new Lane().Race(); };  // at exit
    Console.WriteLine(callbacks);
    // Mono would go on to wait for ever for any driver's thread that has run a callback.
    if (Type.GetType("Mono.Runtime") != null) AppDomain.CurrentDomain.ProcessExit += delegate { _exit(0); };
  }

  static void Worker() {
    var go = new ManualResetEvent(false);
    Thread worker;
    using (var test = new ClrigTest()) {
      test.Suppress("ordering");
      worker = Start(() => { go.WaitOne(); new Lane().Race(); });  // worker
    }
    go.Set();
    worker.Join();
  }

  // All are under way at once, as under a runner that works in parallel.
  static void Tests() {
    var barrier = new Barrier(5);
    Func<string, Action<ClrigTest>, Thread> run = (name, body) => Start(() => {
      try {
        using (var test = new ClrigTest(name)) {
          barrier.SignalAndWait();
          body(test);
          barrier.SignalAndWait();
        }
        Console.WriteLine(name + ": passed");
      } catch (ClrigException failure) {
        Console.WriteLine(name + ": " + failure.Message.Split(':')[0]);
      }
    });
    foreach (Thread thread in new[] {
      run("right", test => new Lane().Finish()),
      run("racy", test => new Lane().Race()),
      run("task", test => Later().Wait()),
      run("expects", test => { test.Expect("read-write-race"); new Lane().Race(); }),
      run("misses", test => test.Expect("read-write-race")),
    }) thread.Join();
  }
}
