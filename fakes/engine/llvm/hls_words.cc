#include "fakes/engine/llvm/hls_words.h"

#include <string>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal::engine {

KernelFault DescribeBlockedStream(const FaultScene& scene) {
  const helper::SeenFault& seen = scene.seen();
  if (seen.is_mild) {
    KernelFault fault = scene.NewFault(
        KernelFault::Kind::kStreamBlocked,
        "it leaves " + Count(static_cast<size_t>(seen.details[0]), "element") +
            " in a stream of its own, which blocks the writer on a card if they do not fit");
    fault.fix = "read as many elements as are written";
    scene.AddSites(fault, seen.lines, "written at", nullptr);
    return fault;
  }
  const bool writes = Writes(seen.access);
  KernelFault fault{KernelFault::Kind::kStreamBlocked};
  if (!seen.argument) {
    fault.message = writes ? "it writes gigabytes to a stream of its own, and nothing reads them"
                           : "it reads a stream of its own that is empty";
    fault.fix = "read as many elements as are written, and call the function that writes first";
  } else {
    fault.message =
        std::string("it waits to ") + (writes ? "write" : "read") + " the stream \"" +
        scene.Name() + "\", which " +
        (seen.text.empty() ? "is not connected"
                           : seen.text + (writes ? " does not read" : " does not write"));
    fault.fix =
        "launch the kernels of a stream together, on an out-of-order queue or on queues of "
        "their own, and let them move equally many elements";
  }
  scene.AddSites(fault, seen.lines, "blocked at", nullptr);
  return fault;
}

KernelFault DescribeAbort(const FaultScene& scene) {
  KernelFault fault{KernelFault::Kind::kFailed, scene.seen().text};
  if (!scene.seen().kernel.empty())
    fault.message = "it shares a stream with the free-running kernel \"" + scene.seen().kernel +
                    "\", and " + fault.message;
  scene.AddSites(fault, scene.seen().lines, "stopped at", nullptr);
  return fault;
}

}  // namespace clrig::internal::engine
