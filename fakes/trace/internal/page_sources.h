// The files of page/, which the build embeds.

#ifndef CLRIG_FAKES_TRACE_INTERNAL_PAGE_SOURCES_H_
#define CLRIG_FAKES_TRACE_INTERNAL_PAGE_SOURCES_H_

#include <string_view>

namespace clrig::internal::trace {

extern const std::string_view kPageHtml;
extern const std::string_view kPageStyle;
extern const std::string_view kPageScript;

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_INTERNAL_PAGE_SOURCES_H_
