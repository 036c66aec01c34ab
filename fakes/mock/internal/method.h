// One method of MockApi. MOCK_METHOD would instantiate GoogleMock's templates for every signature
// in every test file, which takes several times as long as the rest of the file. Here a method
// gets its FunctionMocker only where EXPECT_CALL or ON_CALL names it.

#ifndef CLRIG_FAKES_MOCK_INTERNAL_METHOD_H_
#define CLRIG_FAKES_MOCK_INTERNAL_METHOD_H_

#include <atomic>
#include <memory>
#include <mutex>
#include <type_traits>
#include <utility>

#include <gmock/gmock.h>

#include "clrig/fakes/mock/internal/codes.h"
#include "clrig/runtime/api.h"

namespace clrig::internal::mock {

// Stands where GoogleMock's messages give the location of a default action.
inline constexpr const char* kFallbackLocation =
    "clrig::MockApi (the delegate, or else an error if the call has outputs)";

// What the methods of one mock share.
class Owner {
 public:
  explicit Owner(void* mock);

  // The address under which GoogleMock knows the mock.
  void* mock() const { return mock_; }

  // The table that answers a call with no action.
  Api& fallback() const { return *fallback_; }
  void set_fallback(Api& fallback) { fallback_ = &fallback; }

  std::mutex& mutex() { return mutex_; }

 private:
  void* mock_;
  std::atomic<Api*> fallback_;
  std::mutex mutex_;
};

// Hides a FunctionMocker from the code that calls it.
class UntypedMocker {
 public:
  virtual ~UntypedMocker() = default;

  // Makes the fallback the oldest ON_CALL, unless it is. Mock::VerifyAndClear removes it.
  virtual void RestoreFallback() = 0;
};

template <typename Result, typename... Args>
class CallableMocker : public UntypedMocker {
 public:
  virtual Result Invoke(Args... args) = 0;
};

// Reaches a mocker's ON_CALL list. Adding the fallback through ON_CALL would make this file the
// place that GoogleMock blames for a leaked mock.
struct OnCallAccess : testing::internal::UntypedFunctionMockerBase {
  static auto& Specs(UntypedFunctionMockerBase& mocker) {
    return mocker.*&OnCallAccess::untyped_on_call_specs_;
  }
};

template <typename Result, typename... Args>
class Mocker final : public CallableMocker<Result, Args...> {
 public:
  using Signature = ShownResult<Result>(ShownParameter<Args>...);

  Mocker(Owner& owner, const char* name, Result (Api::*member)(Args...))
      : owner_(owner), member_(member) {
    mocker_.SetOwnerAndName(owner.mock(), name);
    mocker_.RegisterOwner(owner.mock());
  }

  void RestoreFallback() override {
    auto& specs = OnCallAccess::Specs(mocker_);
    if (!specs.empty()) return;
    using Spec = testing::internal::OnCallSpec<Signature>;
    auto spec = std::make_unique<Spec>(
        kFallbackLocation, -1,
        typename Spec::ArgumentMatcherTuple(testing::A<ShownParameter<Args>>()...));
    spec->WillByDefault([this](Args... args) {
      const auto member = member_;  // Without the copy, g++ 12 warns under UBSan.
      return (owner_.fallback().*member)(args...);
    });
    specs.push_back(spec.release());  // The mocker deletes it.
  }

  Result Invoke(Args... args) override { return mocker_.Invoke(args...); }

  testing::MockSpec<Signature> With(const testing::Matcher<Args>&... matchers) {
    return mocker_.With(testing::MatcherCast<ShownParameter<Args>>(matchers)...);
  }

 private:
  Owner& owner_;
  Result (Api::*member_)(Args...);
  testing::internal::FunctionMocker<Signature> mocker_;
};

class UntypedMethod {
 public:
  UntypedMethod(Owner& owner, const char* name);
  ~UntypedMethod();

  Owner& owner() const { return owner_; }
  const char* name() const { return name_; }

  // Null until a test names the method.
  UntypedMocker* FindMocker();

 protected:
  // Keeps the first mocker that it is given, and returns that one.
  UntypedMocker& AdoptMocker(std::unique_ptr<UntypedMocker> mocker);

 private:
  Owner& owner_;
  const char* name_;
  std::unique_ptr<UntypedMocker> mocker_;  // Guarded by owner_.mutex().
};

template <typename Signature>
class Method;

template <typename Result, typename... Args>
class Method<Result(Args...)> : public UntypedMethod {
 public:
  using Member = Result (Api::*)(Args...);

  Method(Owner& owner, const char* name, Member member)
      : UntypedMethod(owner, name), member_(member) {}

  Member member() const { return member_; }

  // EXPECT_CALL(api, clFlush(queue))
  auto operator()(const testing::Matcher<Args>&... matchers) {
    using Typed = Mocker<Result, Args...>;
    UntypedMocker* mocker = FindMocker();
    if (mocker == nullptr) mocker = &AdoptMocker(std::make_unique<Typed>(owner(), name(), member_));
    return static_cast<Typed*>(mocker)->With(matchers...);
  }

  // EXPECT_CALL(api, clFlush)
  auto operator()(const testing::internal::WithoutMatchers& /*tag*/, std::nullptr_t) {
    return (*this)(testing::A<Args>()...);
  }

 private:
  Member member_;
};

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_METHOD_H_
