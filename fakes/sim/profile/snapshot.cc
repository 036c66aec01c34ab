#include "clrig/fakes/sim/profile/snapshot.h"

#include <utility>

#include "clrig/fakes/base/codec.h"
#include "fakes/sim/profile/internal/profile_data.h"

namespace clrig::internal {

std::string ProfileSnapshot::Take(const Profile& profile) {
  const profile::Source& source = profile.data_->source;
  std::string out =
      Encoded(source.name, source.zero_copy, source.lockstep_width, source.sub_group_size,
              source.refuses_unlisted, source.kernel_work_group_size);
  for (const auto& [key, member] : profile::kFpgaSwitches) Encode(out, source.fpga.*member);
  out += Encoded(source.fpga.banks, uint64_t{source.stated.size()});
  for (const auto& [id, value] : source.stated) {
    if (const auto* number = std::get_if<uint64_t>(&value)) {
      out += Encoded(id, 'n', *number);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      out += Encoded(id, 't', *text);
    } else {  // Versioned names are never stated: they follow from other values.
      out += Encoded(id, 'l', std::get<profile::Numbers>(value));
    }
  }
  return out;
}

Profile ProfileSnapshot::Restore(const std::string& snapshot) {
  std::string_view in = snapshot;
  profile::Source source;
  try {
    Decode(in, source.name);
    Decode(in, source.zero_copy);
    Decode(in, source.lockstep_width);
    Decode(in, source.sub_group_size);
    Decode(in, source.refuses_unlisted);
    Decode(in, source.kernel_work_group_size);
    for (const auto& [key, member] : profile::kFpgaSwitches) Decode(in, source.fpga.*member);
    Decode(in, source.fpga.banks);
    for (auto count = Decoded<uint64_t>(in); count > 0; --count) {
      profile::Value& value = source.stated[Decoded<cl_uint>(in)];
      const char form = Decoded<char>(in);
      if (form == 'n') value = Decoded<uint64_t>(in);
      if (form == 't') value = Decoded<std::string>(in);
      if (form == 'l') value = Decoded<profile::Numbers>(in);
    }
  } catch (const std::runtime_error&) {
    throw ProfileError("the snapshot of a profile is damaged");
  }
  return Profile(std::make_shared<const ProfileData>(std::move(source)));
}

}  // namespace clrig::internal
