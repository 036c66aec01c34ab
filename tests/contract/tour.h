// Valid calls, made through `api` with objects of `host`. Every list of handles has one entry.

#ifndef CLRIG_TESTS_CONTRACT_TOUR_H_
#define CLRIG_TESTS_CONTRACT_TOUR_H_

#include "clrig/tests/contract/host.h"

namespace clrig::contract {

// Each command that has a wait list, with a check of its event's type.
void TourCommands(Host& host, Api& api);

// Each entry point, on the simulator's default device.
void TourEverything(Host& host, Api& api);

}  // namespace clrig::contract

#endif  // CLRIG_TESTS_CONTRACT_TOUR_H_
