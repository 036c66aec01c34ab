#include "clrig/fakes/engine/stand_in.h"

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/model/xclbin_magic.h"
#include "fakes/engine/fpga/likeness.h"
#include "fakes/engine/fpga/xclbin.h"
#include "fakes/engine/internal/binary_format.h"
#include "fakes/engine/internal/stored_fields.h"

namespace clrig {
namespace internal::engine {
namespace {

std::string ReadBinaryFile(const std::string& path) {
  if (IsStream(path)) throw std::invalid_argument(path + " is not a plain file");
  if (!std::ifstream(path))
    throw std::invalid_argument(path + ": " + std::generic_category().message(errno));
  std::string bytes = ReadWholeFile(path);
  if (bytes.empty()) throw std::invalid_argument(path + " is empty");
  return bytes;
}

template <class Read>
auto ReadAs(const std::string& role, const Read& read, std::span<const std::byte> binary) {
  try {
    return read(binary);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(role + " would get CL_INVALID_BINARY: " + error.what());
  }
}

}  // namespace

std::span<const std::byte> BinaryMeantBy(std::span<const std::byte> given,
                                         std::span<const StandIn> stand_ins) {
  std::span<const std::byte> meant = given;
  for (const StandIn& stand_in : stand_ins) {
    if (stand_in.StandsFor(given)) meant = stand_in.binary();
  }
  return meant;
}

}  // namespace internal::engine

StandIn::StandIn(std::span<const std::byte> real, std::span<const std::byte> stand_in)
    : real_size_(real.size()),
      real_checksum_(internal::engine::Checksum(internal::engine::AsText(real))),
      binary_(internal::engine::AsText(stand_in)) {
  namespace engine = internal::engine;
  if (internal::IsXclbin(stand_in))
    throw std::invalid_argument("the stand-in is a real xclbin; the real one comes first");
  const engine::ProgramImage image = engine::ReadAs("the stand-in", engine::UnpackBinary, stand_in);
  if (!internal::IsXclbin(real)) return;
  engine::Likeness likeness = engine::CompareWithBitstream(
      image, engine::ReadAs("the real binary", engine::ReadXclbin, real));
  if (!likeness.differences.empty()) {
    throw std::invalid_argument("the stand-in differs from the bitstream:\n" +
                                internal::Join(likeness.differences, "\n") +
                                "\ncompile it from the sources that the bitstream was built from");
  }
  notes_ = std::move(likeness.notes);
}

StandIn StandIn::FromFiles(const std::string& real, const std::string& stand_in) {
  const std::string real_bytes = internal::engine::ReadBinaryFile(real);
  const std::string stand_in_bytes = internal::engine::ReadBinaryFile(stand_in);
  return {std::as_bytes(std::span(real_bytes)), std::as_bytes(std::span(stand_in_bytes))};
}

bool StandIn::StandsFor(std::span<const std::byte> real) const {
  return real.size() == real_size_ &&
         internal::engine::Checksum(internal::engine::AsText(real)) == real_checksum_;
}

}  // namespace clrig
