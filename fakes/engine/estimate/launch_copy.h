// A launch that no longer depends on the simulator's memory, so that it can be run again.

#ifndef CLRIG_FAKES_ENGINE_ESTIMATE_LAUNCH_COPY_H_
#define CLRIG_FAKES_ENGINE_ESTIMATE_LAUNCH_COPY_H_

#include <chrono>
#include <cstddef>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clrig/fakes/engine/storage.h"
#include "fakes/engine/estimate/estimating_engine.h"

namespace clrig::internal::engine {

class LaunchCopy {
 public:
  // The bytes of each region. Arguments that overlap share a region.
  using Contents = std::vector<std::vector<std::byte>>;

  // Where an argument's memory lies.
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

    Rerun Run(std::chrono::milliseconds time_limit);

   private:
    Storage& Add(size_t size, size_t offset_in_page);

    const LaunchCopy& launch_;
    std::vector<std::shared_ptr<void>> pages_;
    std::list<Storage> storage_;
    std::vector<std::span<std::byte>> regions_;
    std::vector<std::span<std::byte>> local_memory_;
    std::vector<Argument> arguments_;
  };

  // Before the launch runs.
  LaunchCopy(EstimatingEngine& engine, const Launch& launch);

  const KernelCode& code() const { return *code_; }
  const Poison& poison() const { return poison_; }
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

  EstimatingEngine& engine_;
  std::shared_ptr<const KernelCode> code_;
  NDRange range_;
  Poison& poison_;
  std::vector<Argument> arguments_;
  Contents values_;  // one for each argument
  std::vector<Region> regions_;
  std::vector<std::optional<Place>> places_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ESTIMATE_LAUNCH_COPY_H_
