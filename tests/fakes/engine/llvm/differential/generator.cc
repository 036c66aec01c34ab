#include "tests/fakes/engine/llvm/differential/generator.h"

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <numeric>
#include <random>
#include <sstream>

namespace clrig::test {
namespace model {
namespace {

constexpr Scalar kUchar{"uchar", 1};
constexpr Scalar kShort{"short", 2};
constexpr Scalar kInt{"int", 4};
constexpr Scalar kUint{"uint", 4};
constexpr Scalar kLong{"long", 8};
constexpr Scalar kFloat{"float", 4};
constexpr std::array<Scalar, 9> kScalars = {
    {{"char", 1}, kUchar, kShort, {"ushort", 2}, kInt, kUint, kLong, {"ulong", 8}, kFloat}};

constexpr std::array kQualifiers = {"global", "local", "private", "global const", "constant"};
constexpr std::string_view kLetters = "glprc";
constexpr size_t kLargestGroup = 32;
constexpr size_t kInputWindows = 8;

struct Field {
  const char* name;
  Scalar type;
  size_t offset;
  size_t length;
};
constexpr std::array<Field, 6> kFields = {{{"a", kLong, 0, 1},
                                           {"f", kFloat, 8, 1},
                                           {"n", kUint, 12, 1},
                                           {"h", kShort, 16, 3},
                                           {"c", kUchar, 22, 10},
                                           {"v.s2", kInt, 40, 1}}};
constexpr size_t kRecordSize = 48;

// A piece of a kernel, as text and as what it does.
template <class Result>
struct Code {
  std::string text;
  std::function<Result(Frame&)> run;
};
using Lanes = std::vector<uint64_t>;
using Number = Code<uint64_t>;  // a ulong
using Vector = Code<Lanes>;     // a vector of ulong
using Pointer = Code<Address>;

struct Statement {
  std::string text;
  std::function<void(const Frames&)> run;
};

// An lvalue.
struct Place : Code<Address> {
  Scalar type;
};

struct VectorPlace : Code<std::vector<Address>> {
  Scalar type;
  bool is_call = false;  // the text is then the last arguments of vloadn or vstoren
};

template <class... Parts>
std::string Text(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

Statement ForEach(const std::string& text, const std::function<void(Frame&)>& run) {
  return {text + "\n", [=](const Frames& frames) {
            for (Frame* const frame : frames) run(*frame);
          }};
}

std::string Converted(const Number& number, const Scalar& type) {
  return Text("(", type.name, ")(", number.text, type.is_float() ? " & 1023)" : ")");
}

size_t GroupSize(const NDRange& range) {
  return range.local()[0] * range.local()[1] * range.local()[2];
}

// Of a function's variables, so that all that it has loaded matters.
uint64_t Checksum(Frame& frame, const Scalar& array_type) {
  uint64_t sum = frame.values[0] + 3 * frame.values[1] + 5 * frame.values[2];
  sum += frame.vector[0] + 3 * frame.vector[1] + 5 * frame.vector[2] + 7 * frame.vector[3];
  for (size_t i = 0; i < kWindow; ++i)
    sum = sum * 3 + Address{&frame.array, i * array_type.size}.Load(array_type);
  for (const uint8_t byte : frame.copy.bytes) sum = sum * 3 + byte;
  return sum;
}

class Generator {
 public:
  explicit Generator(uint64_t seed) : name_(Text("k", seed)), random_(seed) {
    for (Scalar& type : types_) type = kScalars[Below(kScalars.size())];
    // Without them, a kernel may touch only whole words.
    has_narrow_accesses_ = Below(3) != 0;
  }

  GeneratedKernel Generate();

 private:
  struct Scope {
    size_t depth = 0;
    size_t loops = 0;
    bool is_uniform = false;  // the whole group is here
  };

  struct Function {
    std::string name;
    Statement body;
    bool is_uniform;
  };

  size_t Below(size_t limit) { return random_() % limit; }
  size_t OneOf(std::initializer_list<size_t> all) { return all.begin()[Below(all.size())]; }
  Space AnySpace(bool writes) { return static_cast<Space>(Below(writes ? kWritableSpaces : 5)); }

  std::string PointerType(size_t space) const {
    return Text(kQualifiers[space], " ", types_[space].name, "*");
  }

  std::vector<size_t> DistinctLanes(size_t count, size_t of) {
    std::vector<size_t> lanes(of);
    std::iota(lanes.begin(), lanes.end(), 0);
    for (size_t i = 0; i < count; ++i) std::swap(lanes[i], lanes[i + Below(of - i)]);
    lanes.resize(count);
    return lanes;
  }

  static std::string Swizzle(const std::vector<size_t>& lanes) {
    std::string text = ".s";
    for (const size_t lane : lanes) text += "0123456789abcdef"[lane];
    return text;
  }

  Number UniformNumber() {
    const size_t d = Below(3);
    const uint64_t n = Below(100);
    switch (Below(4)) {
      case 0:
        return {Text("(get_group_id(", d, ") + ", n, ")"),
                [=](Frame& f) { return f.group[d] + n; }};
      case 1:
        return {Text("(get_global_size(", d, ") + get_global_offset(", d, ") + get_work_dim())"),
                [=](Frame& f) {
                  return f.range->global()[d] + f.range->offset()[d] + f.range->dimensions();
                }};
      case 2:
        return {Text("(get_num_groups(", d, ") + ", n, ")"),
                [=](Frame& f) { return f.range->global()[d] / f.range->local()[d] + n; }};
      default:
        return {Text(n, "UL"), [=](Frame&) { return n; }};
    }
  }

  Number Leaf() {
    const size_t i = Below(3);
    const size_t lane = Below(4);
    switch (Below(8)) {
      case 0:
        return UniformNumber();
      case 1:
        return {Text("get_global_id(", i, ")"), [=](Frame& f) {
                  return f.group[i] * f.range->local()[i] + f.local[i] + f.range->offset()[i];
                }};
      case 2:
        return {Text("get_local_id(", i, ")"), [=](Frame& f) { return f.local[i]; }};
      case 3:
        return {Text("w.s", lane), [=](Frame& f) { return f.vector[lane]; }};
      case 4:
        if (i < loops_) return {Text("i", i), [=](Frame& f) { return f.counts[i]; }};
        [[fallthrough]];
      default:
        return {Text("v", i), [=](Frame& f) { return f.values[i]; }};
    }
  }

  Number Operation(int depth) {
    using U = uint64_t;
    struct Form {
      const char* before;
      const char* between;
      const char* after;
      U (*run)(U, U);
    };
    static constexpr std::array<Form, 12> kForms = {{
        {"(", " + ", ")", [](U a, U b) { return a + b; }},
        {"(", " - ", ")", [](U a, U b) { return a - b; }},
        {"(", " * ", ")", [](U a, U b) { return a * b; }},
        {"(", " ^ ", ")", [](U a, U b) { return a ^ b; }},
        {"(", " >> (", " & 15))", [](U a, U b) { return a >> (b & 15); }},
        {"(", " / (", " % 9 + 1))", [](U a, U b) { return a / (b % 9 + 1); }},
        {"(ulong)((int)", " % (int)(", " % 9 + 1))",
         [](U a, U b) {
           return static_cast<U>(static_cast<int>(a) % static_cast<int>(b % 9 + 1));
         }},
        {"(ulong)((char)", " * (ushort)", ")",
         [](U a, U b) {
           return static_cast<U>(static_cast<int8_t>(a) * static_cast<uint16_t>(b));
         }},
        {"(ulong)((short)", " < (short)", ")",
         [](U a, U b) -> U { return static_cast<int16_t>(a) < static_cast<int16_t>(b); }},
        {"rotate((ulong)", ", (ulong)", ")",
         [](U a, U b) { return std::rotl(a, static_cast<int>(b & 63)); }},
        {"(ulong)min((uint)", ", (uint)", ")",
         [](U a, U b) { return std::min(a & UINT32_MAX, b & UINT32_MAX); }},
        {"(ulong)((float)(", " & 1023) * 0.25f + (float)(", " & 255))",
         [](U a, U b) { return (a & 1023) / 4 + (b & 255); }},
    }};
    const Form form = kForms[Below(kForms.size())];
    const Number a = AnyNumber(depth);
    const Number b = AnyNumber(depth);
    return {Text(form.before, a.text, form.between, b.text, form.after),
            [=](Frame& f) { return form.run(a.run(f), b.run(f)); }};
  }

  Number AnyNumber(int depth) {
    const size_t choice = depth <= 0 ? 0 : Below(8);
    if (choice == 0) return Leaf();
    if (choice < 4) return Operation(depth - 1);
    if (choice == 4) return Choice(depth - 1, [&] { return AnyNumber(depth - 1); });
    const Place place = AnyPlace(depth - 1, /*writes=*/false);
    return {"(ulong)" + place.text, [=](Frame& f) { return place.run(f).Load(place.type); }};
  }

  Number Index(int depth, size_t limit) {
    if (const size_t n = Below(limit); Below(4) == 0) return {Text(n), [=](Frame&) { return n; }};
    return Modulo(AnyNumber(depth), limit);
  }

  static Number Modulo(const Number& number, size_t limit) {
    return {Text("(", number.text, " % ", limit, ")"),
            [=](Frame& f) { return number.run(f) % limit; }};
  }

  template <class Make>
  auto Choice(int depth, const Make& make) -> decltype(make()) {
    const Number test = Modulo(AnyNumber(depth), 2);
    const auto yes = make();
    const auto no = make();
    return {Text("(", test.text, " ? ", yes.text, " : ", no.text, ")"),
            [=](Frame& f) { return test.run(f) != 0 ? yes.run(f) : no.run(f); }};
  }

  Code<Address*> PointerVariable(Space space) {
    if (const size_t i = Below(2); Below(5) != 0)
      return {Text(kLetters[space], i), [=](Frame& f) { return &f.pointers[space][i]; }};
    const Number i = Index(0, 2);
    return {Text(kLetters[space], "s[", i.text, "]"),
            [=](Frame& f) { return &f.pointers[space][2 + i.run(f)]; }};
  }

  Pointer AnyPointer(Space space) {
    const size_t choice = Below(10);
    if (choice < 2) return Choice(0, [&] { return AnyPointer(space); });
    const Code<Address*> variable = PointerVariable(space);
    return {choice == 2 ? Text("((", PointerType(space), ")(size_t)", variable.text, ")")
                        : variable.text,
            [=](Frame& f) { return *variable.run(f); }};
  }

  Place FieldOfRecord(int depth) {
    const Field field = kFields[Below(has_narrow_accesses_ ? kFields.size() : 3)];
    const bool is_global = Below(2) == 0;
    const Number i = Index(field.length > 1 ? depth : 0, field.length);
    return {{Text(is_global ? "record->" : "s.", field.name,
                  field.length > 1 ? "[" + i.text + "]" : ""),
             [=](Frame& f) {
               return (is_global ? f.record : Address{&f.copy}) + field.offset +
                      i.run(f) * field.type.size;
             }},
            field.type};
  }

  Place AnyPlace(int depth, bool writes) {
    const size_t choice = Below(8);
    if (choice < 2) return FieldOfRecord(depth);
    if (choice == 2) {
      const VectorPlace lane = LanesInMemory(1, writes);
      return {{lane.text, [=](Frame& f) { return lane.run(f)[0]; }}, lane.type};
    }
    const Space space = AnySpace(writes);
    Pointer pointer = AnyPointer(space);
    Scalar type = types_[space];
    const size_t size = kWindow * type.size;
    if (choice == 3 && has_narrow_accesses_ && !type.is_float()) {
      pointer.text = Text("((", kQualifiers[space], " uchar*)", pointer.text, ")");
      type = kUchar;
    }
    const Number i = Index(depth, size / type.size);
    return {{Text(pointer.text, "[", i.text, "]"),
             [=](Frame& f) { return pointer.run(f) + i.run(f) * type.size; }},
            type};
  }

  // A whole vector, some lanes of a wider one, or what vloadn and vstoren touch.
  VectorPlace LanesInMemory(size_t count, bool writes) {
    const Space space = AnySpace(writes);
    const Scalar type = types_[space];
    const Pointer pointer = AnyPointer(space);
    const bool is_call = count > 1 && Below(2) == 0;
    const size_t width = is_call ? count : std::max(std::bit_ceil(count), OneOf({2, 2, 4, 8, 16}));
    const size_t lead = is_call ? Below(kWindow - width + 1) : 0;
    const Number i = Index(0, (kWindow - lead) / width);
    std::vector<size_t> lanes(count);
    std::iota(lanes.begin(), lanes.end(), 0);
    std::string text = Text(i.text, ", ", pointer.text, " + ", lead);
    if (!is_call) {
      text = Text("((", kQualifiers[space], " ", type.name, width, "*)", pointer.text, ")[", i.text,
                  "]");
      if (count < width || Below(3) == 0) text += Swizzle(lanes = DistinctLanes(count, width));
    }
    const auto run = [=](Frame& f) {
      std::vector<Address> addresses;
      addresses.reserve(count);
      for (const size_t lane : lanes)
        addresses.push_back(pointer.run(f) + (lead + i.run(f) * width + lane) * type.size);
      return addresses;
    };
    return {{text, run}, type, is_call};
  }

  Vector AnyVector(size_t count) {
    const size_t choice = Below(5);
    if (choice == 0) {
      const Vector a = AnyVector(count);
      const Number b = AnyNumber(1);
      return {Text("(", a.text, " * 3UL + (ulong)", b.text, ")"), [=](Frame& f) {
                Lanes lanes = a.run(f);
                for (uint64_t& lane : lanes) lane = lane * 3 + b.run(f);
                return lanes;
              }};
    }
    if (choice == 1) {
      std::vector<size_t> picks(count);
      for (size_t& pick : picks) pick = Below(4);
      return {"w" + Swizzle(picks), [=](Frame& f) {
                Lanes lanes(count);
                for (size_t i = 0; i < count; ++i) lanes[i] = f.vector[picks[i]];
                return lanes;
              }};
    }
    const VectorPlace place = LanesInMemory(count, /*writes=*/false);
    return {Text("convert_ulong", count, "(",
                 place.is_call ? Text("vload", count, "(", place.text, ")") : place.text, ")"),
            [=](Frame& f) {
              Lanes lanes;
              for (const Address address : place.run(f)) lanes.push_back(address.Load(place.type));
              return lanes;
            }};
  }

  Statement StoreVector() {
    const size_t count = OneOf({2, 3, 4, 4, 8, 16});
    const Vector vector = AnyVector(count);
    const VectorPlace place = LanesInMemory(count, /*writes=*/true);
    const std::string value = Text("convert_", place.type.name, count, "(", vector.text,
                                   place.type.is_float() ? " & 1023UL)" : ")");
    return ForEach(place.is_call ? Text("vstore", count, "(", value, ", ", place.text, ");")
                                 : Text(place.text, " = ", value, ";"),
                   [=](Frame& f) {
                     const Lanes lanes = vector.run(f);
                     const std::vector<Address> addresses = place.run(f);
                     for (size_t i = 0; i < count; ++i) addresses[i].Store(place.type, lanes[i]);
                   });
  }

  Statement UpdateVector() {
    const std::vector<size_t> picks = DistinctLanes(2 + Below(3), 4);
    const Vector vector = AnyVector(picks.size());
    return ForEach(Text("w", Swizzle(picks), " += ", vector.text, ";"), [=](Frame& f) {
      const Lanes lanes = vector.run(f);
      for (size_t i = 0; i < picks.size(); ++i) f.vector[picks[i]] += lanes[i];
    });
  }

  Statement Accumulate(const Number& number) {
    const size_t i = Below(3);
    return ForEach(Text("v", i, " = v", i, " * 5 + ", number.text, ";"),
                   [=](Frame& f) { f.values[i] = f.values[i] * 5 + number.run(f); });
  }

  Statement Store() {
    const Place place = AnyPlace(1, /*writes=*/true);
    const Number number = AnyNumber(2);
    const bool updates = !place.type.is_float() && Below(3) == 0;
    return ForEach(Text(place.text, updates ? " ^= " : " = ", Converted(number, place.type), ";"),
                   [=](Frame& f) {
                     const Address address = place.run(f);
                     const uint64_t old = updates ? address.Load(place.type) : 0;
                     address.Store(place.type, old ^ number.run(f));
                   });
  }

  Statement AssignPointer() {
    const Space space = AnySpace(/*writes=*/false);
    const Code<Address*> variable = PointerVariable(space);
    const Pointer pointer = AnyPointer(space);
    return ForEach(Text(variable.text, " = ", pointer.text, ";"),
                   [=](Frame& f) { *variable.run(f) = pointer.run(f); });
  }

  Statement CopyRecord() {
    if (Below(2) == 0)
      return ForEach("*record = s;", [](Frame& f) { f.record.CopyFrom({&f.copy}, kRecordSize); });
    return ForEach("s = *record;",
                   [](Frame& f) { Address{&f.copy}.CopyFrom(f.record, kRecordSize); });
  }

  // Work-items share the counters, so each has one function, whose order does not matter.
  Statement Atomic() {
    const Number number = AnyNumber(1);
    const size_t function = Below(4);
    if (function == 3) {
      return ForEach(Text("v0 += atomic_xchg(&record->n, (uint)", number.text, ");"),
                     [=](Frame& f) {
                       const Address address = f.record + kFields[2].offset;
                       const uint64_t old = address.Load(kUint, kAtomic);
                       address.Store(kUint, number.run(f), kAtomic);
                       f.values[0] += old;
                     });
    }
    const Number i = Index(0, 4);
    return ForEach(Text("atomic_", std::array{"add", "xor", "max"}[function], "(counters + ",
                        function * 4, " + ", i.text, ", (uint)", number.text, ");"),
                   [=](Frame& f) {
                     const Address address = f.counters + (function * 4 + i.run(f)) * 4;
                     const uint64_t a = address.Load(kUint, kAtomic);
                     const uint64_t b = number.run(f) & UINT32_MAX;
                     address.Store(kUint, std::array{a + b, a ^ b, std::max(a, b)}[function],
                                   kAtomic);
                   });
  }

  // Reads another work-item's window, between barriers. Each work-item's pointers may lead to
  // either of two arrays, in both of which the windows are in order.
  Statement Exchange() {
    const Space space = Below(3) == 0 ? kGlobal : kLocal;
    const Scalar type = types_[space];
    const Pointer pointer = AnyPointer(space);
    const Number other = Leaf();
    const Number i = Index(0, kWindow);
    Statement read = Accumulate(
        {Text("(ulong)(", pointer.text, " - INDEX * 16)[", other.text, " % SIZE * 16 + ", i.text,
              "]"),
         [=](Frame& f) {
           const size_t distance = other.run(f) % GroupSize(*f.range) - f.index;
           return (pointer.run(f) + (distance * kWindow + i.run(f)) * type.size).Load(type);
         }});
    const std::string barrier =
        Text("barrier(CLK_", space == kGlobal ? "GLOBAL" : "LOCAL", "_MEM_FENCE);\n");
    return {barrier + read.text + barrier, read.run};
  }

  Statement Branch(Scope scope) {
    scope.is_uniform &= Below(2) == 0;
    const Number test = Modulo(scope.is_uniform ? UniformNumber() : AnyNumber(1), 2);
    const Statement yes = Block(1 + Below(3), scope);
    const Statement no = Block(Below(3), scope);
    return {Text("if ", test.text, " {\n", yes.text, "} else {\n", no.text, "}\n"),
            [=](const Frames& frames) {
              std::array<Frames, 2> sides;
              for (Frame* const frame : frames) sides[test.run(*frame)].push_back(frame);
              yes.run(sides[1]);
              no.run(sides[0]);
            }};
  }

  Statement Loop(Scope scope) {
    scope.is_uniform &= Below(3) != 0;
    const Number limit = Modulo(scope.is_uniform ? UniformNumber() : AnyNumber(1), 4);
    const size_t i = scope.loops++;
    const Statement body = Block(1 + Below(3), scope);
    return {Text("for (ulong i", i, " = 0; i", i, " <= ", limit.text, "; ++i", i, ") {\n",
                 body.text, "}\n"),
            [=](Frames frames) {
              for (uint64_t count = 0; !frames.empty(); ++count) {
                std::erase_if(frames,
                              [&](Frame* f) { return (f->counts[i] = count) > limit.run(*f); });
                body.run(frames);
              }
            }};
  }

  Statement Call(const Function& function) {
    const Number number = AnyNumber(1);
    std::string text = Text("v1 ^= ", function.name, "(", number.text, ", s, record, counters");
    std::vector<Pointer> pointers;
    for (size_t i = 0; i < size_t{2} * kSpaces; ++i)
      text += ", " + pointers.emplace_back(AnyPointer(static_cast<Space>(i / 2))).text;
    return {text + ");\n", [=, this](const Frames& callers) {
              std::vector<Frame> frames;
              for (Frame* const caller : callers) {
                Frame& frame = frames.emplace_back(*caller);
                frame.values[0] = number.run(*caller);
                for (size_t i = 0; i < pointers.size(); ++i)
                  frame.pointers[i / 2][i % 2] = pointers[i].run(*caller);
              }
              const Lanes results = Enter(function.body, frames);
              for (size_t i = 0; i < callers.size(); ++i) callers[i]->values[1] ^= results[i];
            }};
  }

  Statement AnyStatement(Scope scope) {
    loops_ = scope.loops;
    const bool may_nest = ++scope.depth <= 3;
    const size_t choice = Below(20);
    if (choice < 2 && may_nest) return Branch(scope);
    if (choice < 4 && may_nest) return Loop(scope);
    if (choice < 7 && scope.is_uniform && has_barriers_) return Exchange();
    if (choice < 10) return Store();
    if (choice < 12) return StoreVector();
    if (choice == 12) return UpdateVector();
    if (choice < 15) return AssignPointer();
    if (choice == 15) return CopyRecord();
    if (choice == 16) return Atomic();
    if (choice == 17 && !functions_.empty()) {
      const Function& function = functions_[Below(functions_.size())];
      if (scope.is_uniform || !function.is_uniform) return Call(function);
    }
    return Accumulate(AnyNumber(3));
  }

  static Statement Sequence(const std::vector<Statement>& statements) {
    std::string text;
    for (const Statement& statement : statements) text += statement.text;
    return {text, [=](const Frames& frames) {
              for (const Statement& statement : statements) statement.run(frames);
            }};
  }

  Statement Block(size_t count, Scope scope) {
    std::vector<Statement> statements(count);
    for (Statement& statement : statements) statement = AnyStatement(scope);
    loops_ = 0;
    return Sequence(statements);
  }

  // What every function does around its statements. It leaves the checksum in v0.
  std::string Framed(const Statement& body) const {
    const Scalar type = types_[kPrivate];
    std::string text = Text("ulong v1 = INDEX, v2 = 7;\nulong4 w = (ulong4)(v0, 1, 2, v1);\n",
                            type.name, " array[16] ALIGNED = {3, 1, 4};\np1 = array;\n");
    for (size_t space = 0; space < kSpaces; ++space) {
      const char letter = kLetters[space];
      text += Text(PointerType(space), " ", letter, "s[2] = {", letter, "1, ", letter, "0};\n");
    }
    return text + body.text + "CHECKSUM\n";
  }

  Lanes Enter(const Statement& body, std::vector<Frame>& frames) const {
    const Scalar type = types_[kPrivate];
    Frames all;
    for (Frame& f : frames) {
      f.values = {f.values[0], f.index, 7};
      f.vector = {f.values[0], 1, 2, f.index};
      f.array = Memory(kWindow * type.size);
      for (size_t i = 0; i < 3; ++i)
        Address{&f.array, i * type.size}.Store(type, std::array<uint64_t, 3>{3, 1, 4}[i]);
      f.pointers[kPrivate][1] = {&f.array};
      for (auto& each : f.pointers) each = {each[0], each[1], each[1], each[0]};
      all.push_back(&f);
    }
    body.run(all);
    Lanes results;
    for (Frame& frame : frames) results.push_back(Checksum(frame, type));
    return results;
  }

  std::string DefineFunction(size_t statements, bool is_uniform) {
    const Function function{Text(name_, "_f", functions_.size()),
                            Block(statements, {.depth = 1, .is_uniform = is_uniform}), is_uniform};
    functions_.push_back(function);
    std::string text = Text("ulong ", function.name,
                            "(ulong v0, Record s, global Record* record, global uint* counters");
    for (size_t i = 0; i < size_t{2} * kSpaces; ++i)
      text += Text(", ", PointerType(i / 2), " ", kLetters[i / 2], i % 2);
    return text + ") {\n" + Framed(function.body) + "return v0;\n}\n";
  }

  NDRange AnyRange() {
    const size_t dimensions = 1 + Below(3);
    std::vector<size_t> global;
    std::vector<size_t> local;
    std::vector<size_t> offset;
    for (size_t room = kLargestGroup; global.size() < dimensions; room /= local.back()) {
      local.push_back(1 + Below(std::min(room, kLargestGroup / dimensions / dimensions + 1)));
      global.push_back(local.back() * (1 + Below(3)));
      offset.push_back(OneOf({0, 0, 1, 1000}));
    }
    return NDRange(global).WithLocal(local).WithOffset(offset);
  }

  Memory Filled(const Scalar& type, size_t count) {
    Memory memory(count * type.size);
    for (size_t i = 0; i < count; ++i) Address{&memory, i * type.size}.Store(type, random_());
    std::ranges::fill(memory.marks, 0);
    return memory;
  }

  // The bits of a small float do for every field.
  Memory Records(size_t count) { return Filled(kFloat, count * kRecordSize / 4); }

  std::string KernelText(const Statement& body, Memory& table) const;
  void Interpret(const Statement& body, Memory& table, GeneratedKernel& kernel) const;

  const std::string name_;
  std::mt19937_64 random_;
  std::array<Scalar, kSpaces> types_{};
  bool has_narrow_accesses_ = false;
  bool has_barriers_ = false;
  size_t loops_ = 0;  // around the present statement
  std::vector<Function> functions_;
};

// It copies its struct, since the work-items of POCL 3 share the argument itself.
std::string Generator::KernelText(const Statement& body, Memory& table) const {
  const Scalar type = types_[kConstant];
  std::string text = Text("constant ", type.name, " ", name_, "_table[16] ALIGNED = {");
  for (size_t i = 0; i < kWindow; ++i)
    text += Text("(", type.name, ")", Address{&table, i * type.size}.Load(type), "UL, ");
  return Text(text, "};\nkernel void ", name_, "(", PointerType(kGlobal), " g0, ",
              PointerType(kGlobal), " g1, ", PointerType(kInput), " r0, ", PointerType(kConstant),
              " c0, global Record* record, global ulong* sums, global uint* counters, ",
              PointerType(kLocal), " l0, Record given) {\nRecord s = given;\n", "local ",
              types_[kLocal].name, " tile[", kLargestGroup * kWindow, "] ALIGNED;\n",
              types_[kPrivate].name, " own[16] ALIGNED = {0}, *p0 = own, *p1;\n",
              PointerType(kLocal), " l1 = tile + INDEX * 16;\n", PointerType(kInput),
              " r1 = r0 + ID % ", kInputWindows, " * 16;\n", PointerType(kConstant),
              " c1 = ", name_, "_table;\n",
              "g0 += ID * 16, g1 += ID * 16, l0 += INDEX * 16, record += ID;\n",
              "for (int i = 0; i < 16; ++i) l0[i] = i, l1[i] = INDEX;\nulong v0 = ID;\n",
              Framed(body), "sums[ID] = v0;\n}\n");
}

void Generator::Interpret(const Statement& body, Memory& table, GeneratedKernel& kernel) const {
  const NDRange& range = kernel.range;
  const size_t size = GroupSize(range);
  const auto position = [](size_t index, const std::array<size_t, 3>& sizes) {
    return std::array{index % sizes[0], index / sizes[0] % sizes[1], index / sizes[0] / sizes[1]};
  };
  const auto window = [&](Memory& memory, Space space, size_t index) {
    return Address{&memory, index * kWindow * types_[space].size};
  };
  std::array<size_t, 3> groups{};
  for (size_t i = 0; i < 3; ++i) groups[i] = range.global()[i] / range.local()[i];
  std::vector<Memory>& buffers = kernel.after;
  for (size_t first = 0; first < range.size(); first += size) {
    std::vector<Memory> locals(2, Memory(kernel.local_bytes));
    Memory own(size * kWindow * types_[kPrivate].size);
    std::vector<Frame> frames(size);
    for (size_t index = 0; index < size; ++index) {
      const size_t id = first + index;
      Frame& f = frames[index];
      f = {&range, position(first / size, groups), position(index, range.local()), index, {id}};
      f.pointers = {{{window(buffers[0], kGlobal, id), window(buffers[1], kGlobal, id)},
                     {window(locals[0], kLocal, index), window(locals[1], kLocal, index)},
                     {window(own, kPrivate, index)},
                     {Address{&buffers[2]}, window(buffers[2], kInput, id % kInputWindows)},
                     {Address{&buffers[3]}, Address{&table}}}};
      f.copy = Memory(kRecordSize);
      f.copy.bytes = kernel.value;
      f.record = {&buffers[4], id * kRecordSize};
      f.counters = {&buffers[6]};
      for (size_t i = 0; i < kWindow; ++i) {
        (f.pointers[kLocal][0] + i * types_[kLocal].size).Store(types_[kLocal], i);
        (f.pointers[kLocal][1] + i * types_[kLocal].size).Store(types_[kLocal], index);
      }
    }
    const Lanes sums = Enter(body, frames);
    for (size_t i = 0; i < size; ++i) Address{&buffers[5], (first + i) * 8}.Store(kLong, sums[i]);
  }
}

GeneratedKernel Generator::Generate() {
  GeneratedKernel kernel;
  kernel.name = name_;
  kernel.range = AnyRange();
  has_barriers_ = Below(3) != 0;
  // The engine leaves a large function with many calls out of line.
  const bool has_many_calls = Below(4) == 0;
  kernel.source = DefineFunction(has_many_calls ? 12 : 2, /*is_uniform=*/false);
  kernel.source += DefineFunction(3, /*is_uniform=*/true);
  std::vector<Statement> parts = {Block(4 + Below(8), {.is_uniform = true})};
  for (int i = 0; has_many_calls && i < 6; ++i) parts.push_back(Call(functions_[0]));
  const Statement body = Sequence(parts);
  Memory table = Filled(types_[kConstant], kWindow);
  kernel.source += KernelText(body, table);

  const size_t items = kernel.range.size();
  kernel.after = kernel.before = {Filled(types_[kGlobal], items * kWindow),
                                  Filled(types_[kGlobal], items * kWindow),
                                  Filled(types_[kInput], kInputWindows * kWindow),
                                  Filled(types_[kConstant], kWindow),
                                  Records(items),
                                  Filled(kLong, items),
                                  Filled(kUint, 12)};
  kernel.local_bytes = GroupSize(kernel.range) * kWindow * types_[kLocal].size;
  kernel.value = Records(1).bytes;
  Interpret(body, table, kernel);
  return kernel;
}

}  // namespace
}  // namespace model

std::string GeneratedPrelude() {
  return R"(
typedef struct { long a; float f; uint n; short h[3]; uchar c[10]; int4 v; } Record;
#define ALIGNED __attribute__((aligned(128)))
#define LINEAR(at, size) (at(0) + size(0) * (at(1) + size(1) * at(2)))
#define SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define INDEX LINEAR(get_local_id, get_local_size)
#define ID (LINEAR(get_group_id, get_num_groups) * SIZE + INDEX)
#define CHECKSUM \
  v0 += 3 * v1 + 5 * v2 + w.x + 3 * w.y + 5 * w.z + 7 * w.w; \
  for (int i = 0; i < 16; ++i) v0 = v0 * 3 + (ulong)array[i]; \
  for (int i = 0; i < sizeof(s); ++i) v0 = v0 * 3 + ((uchar*)&s)[i];
)";
}

GeneratedKernel GenerateKernel(uint64_t seed) { return model::Generator(seed).Generate(); }

}  // namespace clrig::test
