// clrig loads this into a .NET program to learn where its OpenCL calls come from.

using System;
using System.Diagnostics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;

namespace Clrig {
  public static class Frames {
    // Writes the members of a ManagedCall for each frame, each ended by a NUL, as far as they fit.
    public static int Write(IntPtr buffer, int size) {
      int used = 0;
      try {
        foreach (StackFrame frame in new StackTrace(1, true).GetFrames()) {
          byte[] bytes = Encoding.UTF8.GetBytes(Describe(frame));
          if (bytes.Length > size - used) break;
          Marshal.Copy(bytes, 0, buffer + used, bytes.Length);
          used += bytes.Length;
        }
      } catch (Exception) {
        // It would end the program if it reached native code.
      }
      return used;
    }

    // Nothing for the declaration of a native function, and for code made at run time.
    static string Describe(StackFrame frame) {
      MethodBase method = frame.GetMethod();
      if (method == null || method.DeclaringType == null) return "";
      MethodBody body = method.GetMethodBody();
      if (body == null) return "";
      return string.Join("\0", new object[] {
        NameOf(method.DeclaringType) + "." + method.Name, method.Module.FullyQualifiedName,
        body.GetILAsByteArray().Length, Math.Max(frame.GetILOffset(), 0),
        frame.GetFileName() ?? "", frame.GetFileLineNumber(), ""
      });
    }

    static string NameOf(Type type) {
      string scope = type.DeclaringType != null ? NameOf(type.DeclaringType) : type.Namespace;
      return string.IsNullOrEmpty(scope) ? type.Name : scope + "." + type.Name;
    }
  }
}
