// Several devices in one word, as --device and --clrig_device take them.

#ifndef CLRIG_FAKES_SIM_PROFILE_DEVICE_LIST_H_
#define CLRIG_FAKES_SIM_PROFILE_DEVICE_LIST_H_

#include <string>
#include <vector>

namespace clrig::internal {

// What Profile::Load takes for each of "strict,mine.txt", in order and once each. A comma in the
// name of a file that exists, or in the TEXT of FILE#TEXT, does not part it. Throws ProfileError
// for a list with a gap.
std::vector<std::string> SplitDevices(const std::string& list);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_SIM_PROFILE_DEVICE_LIST_H_
