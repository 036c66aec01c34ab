#include "clrig/fakes/sim/profile/snapshot.h"

#include <iomanip>
#include <locale>
#include <sstream>
#include <utility>

#include "fakes/sim/profile/internal/profile_data.h"

namespace clrig::internal {
namespace {

// Versioned names are never stated: they follow from other values.
void Write(std::ostream& out, const profile::Value& value) {
  if (const auto* number = std::get_if<uint64_t>(&value)) {
    out << " number " << *number;
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    out << " text " << std::quoted(*text);
  } else {
    const auto& numbers = std::get<profile::Numbers>(value);
    out << " list " << numbers.size();
    for (const uint64_t element : numbers) out << ' ' << element;
  }
}

profile::Value Read(std::istream& in) {
  std::string form;
  in >> form;
  if (form == "text") {
    std::string text;
    in >> std::quoted(text);
    return text;
  }
  uint64_t number = 0;
  in >> number;
  if (form == "number") return number;
  profile::Numbers numbers;
  for (uint64_t element = 0; numbers.size() < number && in >> element;) numbers.push_back(element);
  return numbers;
}

}  // namespace

std::string ProfileSnapshot::Take(const Profile& profile) {
  const profile::Source& source = profile.data_->source;
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << std::quoted(source.name) << ' ' << source.zero_copy << ' ' << source.stated.size();
  for (const auto& [id, value] : source.stated) Write(out << '\n' << id, value);
  return std::move(out).str();
}

Profile ProfileSnapshot::Restore(const std::string& snapshot) {
  std::istringstream in(snapshot);
  in.imbue(std::locale::classic());
  profile::Source source;
  size_t count = 0;
  in >> std::quoted(source.name) >> source.zero_copy >> count;
  for (cl_uint id = 0; count > 0 && in >> id; --count) source.stated[id] = Read(in);
  if (in.fail()) throw ProfileError("the snapshot of a profile is damaged");
  return Profile(std::make_shared<const ProfileData>(std::move(source)));
}

}  // namespace clrig::internal
