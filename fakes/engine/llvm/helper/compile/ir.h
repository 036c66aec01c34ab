// A module of LLVM's IR, and short ways to read and change it.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_IR_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_IR_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/engine/llvm/helper/compile/llvm.h"

namespace clrig::internal::helper {

using llvm::Block;
using llvm::Opcode;
using llvm::Type;
using llvm::TypeKind;
using llvm::Value;

// Two modules define the same name, or the like.
class LinkError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Has a context of its own, which frees all when it ends. Throws std::runtime_error.
class Ir {
 public:
  // From text or bitcode.
  explicit Ir(std::string_view bytes = "");
  Ir(const Ir&) = delete;
  Ir& operator=(const Ir&) = delete;
  ~Ir();

  llvm::Context context() const { return context_; }
  llvm::Module module() const { return module_; }
  llvm::Builder builder() const { return builder_; }

  // Makes another module for this machine, to be given to Link.
  llvm::Module Parse(std::string_view bytes) const;

  // Takes the module over. Throws LinkError.
  void Link(llvm::Module other);

  void RunPasses(const std::string& passes) const;
  std::string Bitcode() const;

  // Lists, so that the module may change meanwhile.
  std::vector<Value> Functions() const;
  std::vector<Value> Globals() const;

  Type Integer(unsigned bits) const { return llvm::IntTypeInContext(context_, bits); }
  Type Pointer() const { return llvm::PointerTypeInContext(context_, 0); }
  Type Void() const { return llvm::VoidTypeInContext(context_); }
  Value Int32(uint32_t value) const { return llvm::ConstInt(Integer(32), value, 0); }
  Value Int64(uint64_t value) const { return llvm::ConstInt(Integer(64), value, 0); }

  // Where the following functions put their instructions. Those get the line of `instruction`.
  void Before(Value instruction) const;
  void After(Value instruction) const;  // and after the phis that follow it
  void AtEnd(Block block) const;
  Block AppendBlock(Value function) const;

  void Move(Value instruction) const;
  // Gives an operand the value that `make` builds, where the user can see it.
  void SetOperand(Value user, unsigned index, const std::function<Value()>& make) const;

  Value Compute(Opcode opcode, Value left, Value right) const;
  Value Compare(llvm::Predicate predicate, Value left, Value right) const {
    return llvm::BuildICmp(builder_, predicate, left, right, "");
  }
  Value Select(Value condition, Value yes, Value no) const {
    return llvm::BuildSelect(builder_, condition, yes, no, "");
  }
  Value Resize(Value number, Type type, bool is_signed) const {
    return llvm::BuildIntCast2(builder_, number, type, is_signed ? 1 : 0, "");
  }
  Value Part(Value aggregate, unsigned index) const {
    return llvm::BuildExtractValue(builder_, aggregate, index, "");
  }
  // As another type with as many bits. Only the value may be a pointer.
  Value Reinterpret(Value value, Type type) const;
  Type Struct(std::initializer_list<Type> members) const;
  Value Load(Type type, Value pointer) const {
    return llvm::BuildLoad2(builder_, type, pointer, "");
  }
  Value Store(Value value, Value pointer) const {
    return llvm::BuildStore(builder_, value, pointer);
  }
  Value Element(Type type, Value pointer, Value index) const;
  Value Byte(Value pointer, uint64_t offset) const {
    return Element(Integer(8), pointer, Int64(offset));
  }
  Value Address(Value pointer) const;  // as an integer
  Value Call(Value function, const std::vector<Value>& arguments) const;

  // Declares the function if need be.
  Value Call(const std::string& name, Type result, const std::vector<Value>& arguments) const;

  // At the start of the function. It moves the place for instructions.
  Value Temporary(Value function, Type type) const;

  // Declares it, as bytes, if need be.
  Value Global(const std::string& name) const;

  // Defines it, as zero and for this module alone, if need be.
  Value OwnGlobal(const std::string& name, Type type) const;

  void Annotate(Value instruction, std::string_view kind, const std::vector<Value>& node) const;

  // The operands of a function's or a global's metadata of that kind.
  std::vector<Value> MetadataOf(Value global, std::string_view name) const;

  // Two accesses are apart unless the class of one begins with all the names of the other's.
  void SetAliasClass(Value access, std::initializer_list<std::string_view> names) const;

  // Of a function. A name that LLVM knows is its attribute; others are notes of the engine's.
  void Mark(Value function, std::string_view name) const;

 private:
  llvm::Context context_;
  llvm::Builder builder_;
  llvm::Module module_ = nullptr;
  std::string errors_;
};

bool IsMarked(Value function, std::string_view name);
void Unmark(Value function, std::string_view name);

// The number of one of LLVM's attributes; 0 if this version has none of that name.
unsigned AttributeKind(std::string_view name);

// Gives a call the attributes of its function's parameters, some of which decide how they pass.
void CopyParameterAttributes(Value function, Value call);

std::string NameOf(Value value);
inline void SetName(Value value, std::string_view name) {
  llvm::SetValueName2(value, name.data(), name.size());
}
std::string TextOf(Type type);
inline TypeKind KindOf(Type type) { return llvm::GetTypeKind(type); }
inline bool IsPointer(Value value) { return KindOf(llvm::TypeOf(value)) == TypeKind::kPointer; }
llvm::Layout DataLayout();  // valid until an Ir ends
uint64_t SizeOf(Type type);
unsigned LanesOf(Type type);  // 1 for a scalar
Type LaneOf(Type type);
inline bool HasPointerLanes(Type type) {
  return KindOf(type) == TypeKind::kVector && KindOf(LaneOf(type)) == TypeKind::kPointer;
}
inline bool IsAggregate(Type type) {
  return KindOf(type) == TypeKind::kArray || KindOf(type) == TypeKind::kStruct;
}

// An integer constant, in each lane.
Value Splat(Type type, uint64_t bits);
std::optional<uint64_t> NumberOf(Value value);  // nothing unless it is such a scalar
std::vector<int> MaskOf(Value shuffle);

// Of an instruction or a constant expression; kNone otherwise.
Opcode OpcodeOf(Value value);

// Null unless it is a call of a named function.
Value CalleeOf(Value instruction);

bool IsCallOf(Value instruction, std::string_view function);

inline Value FunctionOf(Value instruction) {
  return llvm::GetBasicBlockParent(llvm::GetInstructionParent(instruction));
}

std::vector<Value> ParametersOf(Value function);
unsigned IndexOfParameter(Value parameter);
std::vector<Value> OperandsOf(Value value);
std::vector<Value> UsersOf(Value value);
std::vector<Block> BlocksOf(Value function);
std::vector<Block> SuccessorsOf(Block block);
std::vector<Value> InstructionsOf(Block block);
std::vector<Value> InstructionsOf(Value function);

// Erases the instruction, whose users get `value` instead.
void Replace(Value instruction, Value value);

// Frees the buffer.
std::string TakeBytes(llvm::Buffer buffer);

// Replaces each `$name` in a piece of IR. No name may begin with another. Other blanks stay.
struct Blank {
  Blank(std::string_view blank_name, std::string text) : name(blank_name), value(std::move(text)) {}
  Blank(std::string_view blank_name, uint64_t number) : Blank(blank_name, std::to_string(number)) {}

  std::string_view name;
  std::string value;
};
std::string Fill(std::string_view text, std::initializer_list<Blank> blanks);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_IR_H_
