#include "clrig/fakes/mock/internal/readers.h"

namespace clrig::internal::mock {

using std::to_string;

std::string ArgProblem(cl_uint wanted_index, cl_uint index) {
  return index == wanted_index ? "" : "the call sets argument " + to_string(index);
}

std::string ValueProblem(const char* subject, const void* value, size_t size, size_t wanted_size) {
  if (value == nullptr) return subject + (" is null, with a size of " + to_string(size));
  if (size == wanted_size) return "";
  return subject + (" has " + to_string(size) + " bytes, not " + to_string(wanted_size));
}

std::string DataProblem(const void* data, size_t size, size_t element_size) {
  if (data == nullptr) return "the data is null";
  if (size % element_size == 0) return "";
  return "the data has " + to_string(size) + " bytes, which is not a multiple of " +
         to_string(element_size);
}

std::string ListProblem(const void* list, cl_uint count) {
  if (list == nullptr && count > 0) return "the list is null, but its count is " + to_string(count);
  if (list != nullptr && count == 0)
    return "the list's count is 0, but it is not null as OpenCL requires";
  return "";
}

Reading<Sizes> ReadWorkSizes(const char* name, const size_t* sizes, cl_uint dimensions) {
  if (dimensions < 1 || dimensions > 3) return {.problem = "work_dim is " + to_string(dimensions)};
  if (sizes == nullptr) return {.problem = std::string(name) + " is null"};
  return {.value = Sizes(sizes, sizes + dimensions)};
}

Reading<std::string> ReadSources(cl_uint count, const char** strings, const size_t* lengths) {
  if (strings == nullptr) return {.problem = "strings is null"};
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    if (strings[i] == nullptr) return {.problem = "string " + to_string(i) + " is null"};
    const bool terminated = lengths == nullptr || lengths[i] == 0;
    source.append(strings[i], terminated ? std::strlen(strings[i]) : lengths[i]);
  }
  return {.value = std::move(source)};
}

}  // namespace clrig::internal::mock
