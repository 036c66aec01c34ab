// Beside the file that it is given, libbacktrace reads every library of this process. That takes a
// tenth of a second for each file if the C library's debug information is installed.

#ifndef CLRIG_FAKES_REPORT_INTERNAL_HIDDEN_LIBRARIES_H_
#define CLRIG_FAKES_REPORT_INTERNAL_HIDDEN_LIBRARIES_H_

namespace clrig::internal::report {

// While it lives, this thread's dl_iterate_phdr lists only the executable. It needs the linker's
// --wrap=dl_iterate_phdr, and does nothing without.
class HiddenLibraries {
 public:
  HiddenLibraries();
  HiddenLibraries(const HiddenLibraries&) = delete;
  HiddenLibraries& operator=(const HiddenLibraries&) = delete;
  ~HiddenLibraries();
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_INTERNAL_HIDDEN_LIBRARIES_H_
