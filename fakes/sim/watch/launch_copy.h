// A launch that no longer depends on the simulator's memory, so that it can be run again.

#ifndef CLRIG_FAKES_SIM_WATCH_LAUNCH_COPY_H_
#define CLRIG_FAKES_SIM_WATCH_LAUNCH_COPY_H_

#include <chrono>
#include <cstddef>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "fakes/sim/api/launch.h"

namespace clrig::internal::sim {

class LaunchCopy {
 public:
  // The bytes of each region. Arguments that overlap share a region.
  using Contents = std::vector<std::vector<std::byte>>;

  // Where an argument's binding lies.
  struct Place {
    size_t region;
    size_t offset;
    size_t size;
  };

  // Memory for reruns, laid out like the launch's.
  class Scratch {
   public:
    // Throws std::bad_alloc.
    explicit Scratch(const LaunchCopy& launch);

    void Load(const Contents& contents);
    std::span<std::byte> region(size_t index) const { return regions_[index]; }

    engine::Rerun Run(std::chrono::milliseconds time_limit);

   private:
    engine::Storage& Add(size_t size, size_t offset_in_page);

    const LaunchCopy& launch_;
    std::vector<std::shared_ptr<void>> pages_;
    std::list<engine::Storage> storage_;
    std::vector<std::span<std::byte>> regions_;
    std::vector<std::span<std::byte>> local_memory_;
    std::vector<engine::Argument> arguments_;
  };

  // Before the launch runs.
  explicit LaunchCopy(const Launch& launch);

  const engine::KernelCode& code() const { return *code_; }
  const engine::Poison& poison() const { return poison_; }
  const std::optional<Place>& place(size_t argument) const { return places_.at(argument); }

  // Of all regions.
  size_t size() const;

  // Both read the real memory, so the launch's command must not have ended.
  Contents Read() const;
  Contents ReadChanged(const Contents& before) const;  // leaves an unchanged region empty

 private:
  struct Region {
    std::span<std::byte> real;
    bool is_svm;
  };

  void FindRegions(const Launch& launch);

  std::shared_ptr<const engine::KernelCode> code_;
  NDRange range_;
  engine::Poison& poison_;
  std::vector<ArgumentRecord> records_;
  std::vector<engine::Argument> arguments_;
  std::vector<Region> regions_;
  std::vector<std::optional<Place>> places_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_LAUNCH_COPY_H_
