// Which line of a case each OpenCL call was made for.

#ifndef CLRIG_TOOLS_GOLDEN_RUN_LINE_LOG_H_
#define CLRIG_TOOLS_GOLDEN_RUN_LINE_LOG_H_

#include <cstdint>
#include <map>

namespace clrig::internal::golden {

// While it lives, it hears of each Span on its thread.
class LineLog {
 public:
  // The calls that are made while it lives are this line's.
  class Span {
   public:
    explicit Span(int line);
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;
    ~Span();

   private:
    int outer_line_ = 0;
  };

  LineLog();
  LineLog(const LineLog&) = delete;
  LineLog& operator=(const LineLog&) = delete;
  ~LineLog();

  // For a call's serial number. 0 if it was made for the case as a whole.
  int LineOf(uint64_t serial) const;

  const std::map<uint64_t, int>& lines() const { return lines_; }

 private:
  // Returns the line before.
  int Turn(int line);

  LineLog* const outer_;
  std::map<uint64_t, int> lines_ = {{0, 0}};  // from this serial number on
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_RUN_LINE_LOG_H_
