#include "clrig/fakes/mock/internal/answers.h"

#include <cstring>

#include <gtest/gtest.h>

namespace clrig::internal::mock {
namespace {

// The part of a query that does not depend on the answer's contents.
cl_int AnswerSize(const InfoQuery& query, size_t size) {
  if (query.value != nullptr && query.capacity < size) return CL_INVALID_VALUE;
  if (query.size != nullptr) *query.size = size;
  return CL_SUCCESS;
}

}  // namespace

Bytes CopyBytes(const void* data, size_t size) {
  const auto* begin = static_cast<const std::byte*>(data);
  return {begin, begin + size};
}

cl_int AnswerInfo(const InfoQuery& query, const Bytes& answer) {
  const cl_int code = AnswerSize(query, answer.size());
  if (code == CL_SUCCESS && query.value != nullptr) {
    std::ranges::copy(answer, static_cast<std::byte*>(query.value));
  }
  return code;
}

cl_int AnswerBinaries(const InfoQuery& query, const std::vector<std::string>& binaries) {
  if (query.name == CL_PROGRAM_BINARY_SIZES) {
    std::vector<size_t> sizes(binaries.size());
    std::ranges::transform(binaries, sizes.begin(), &std::string::size);
    return AnswerInfo(query, BytesOf(sizes));
  }
  if (query.name != CL_PROGRAM_BINARIES) {
    ADD_FAILURE() << "ReturnBinaries answers CL_PROGRAM_BINARY_SIZES and CL_PROGRAM_BINARIES, but "
                     "the call asks for 0x"
                  << std::hex << query.name;
    return CL_INVALID_VALUE;
  }
  const cl_int code = AnswerSize(query, binaries.size() * sizeof(char*));
  if (code != CL_SUCCESS || query.value == nullptr) return code;
  const auto* destinations = static_cast<char* const*>(query.value);
  for (size_t i = 0; i < binaries.size(); ++i) {
    if (destinations[i] != nullptr) std::ranges::copy(binaries[i], destinations[i]);
  }
  return CL_SUCCESS;
}

cl_int AnswerRead(void* destination, size_t size, const Bytes& data) {
  if (destination == nullptr) return CL_INVALID_VALUE;
  if (size != data.size()) {
    ADD_FAILURE() << "ReturnData has " << data.size() << " bytes, but the call reads " << size;
    return CL_INVALID_VALUE;
  }
  std::ranges::copy(data, static_cast<std::byte*>(destination));
  return CL_SUCCESS;
}

cl_int AnswerBinaryStatuses(cl_int* destination, size_t count,
                            const std::vector<cl_int>& statuses) {
  if (count != statuses.size()) {
    ADD_FAILURE() << "RejectBinaries needs one status for each device: it has " << statuses.size()
                  << ", and the call has " << count;
    return CL_INVALID_VALUE;
  }
  if (destination != nullptr) std::ranges::copy(statuses, destination);
  return *std::ranges::find_if(statuses, [](cl_int status) { return status != CL_SUCCESS; });
}

}  // namespace clrig::internal::mock
