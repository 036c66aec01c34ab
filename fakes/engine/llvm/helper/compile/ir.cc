#include "fakes/engine/llvm/helper/compile/ir.h"

#include <algorithm>
#include <array>

#include "fakes/engine/llvm/helper/compile/toolchain.h"

namespace clrig::internal::helper {
namespace {

template <class T, class Next>
std::vector<T> Chain(T first, const Next& next) {
  std::vector<T> all;
  for (T each = first; each != nullptr; each = next(each)) all.push_back(each);
  return all;
}

// It knows a struct by its address, which another may get once the context has ended.
llvm::Layout present_layout = nullptr;

unsigned Length(std::string_view text) { return static_cast<unsigned>(text.size()); }

}  // namespace

Ir::Ir(std::string_view bytes)
    : context_(llvm::ContextCreate()), builder_(llvm::CreateBuilderInContext(context_)) {
  if (llvm::ContextSetOpaquePointers.Exists()) llvm::ContextSetOpaquePointers(context_, 1);
  // Without a handler, an error ends the process.
  const auto note = [](llvm::Diagnostic diagnostic, void* errors) {
    if (llvm::GetDiagInfoSeverity(diagnostic) != 0) return;
    *static_cast<std::string*>(errors) += TakeMessage(llvm::GetDiagInfoDescription(diagnostic));
  };
  llvm::ContextSetDiagnosticHandler(context_, note, &errors_);
  module_ = Parse(bytes);
}

Ir::~Ir() {
  llvm::DisposeBuilder(builder_);
  llvm::ContextDispose(context_);
  llvm::DisposeTargetData(std::exchange(present_layout, nullptr));
}

llvm::Module Ir::Parse(std::string_view bytes) const {
  llvm::Module parsed = nullptr;
  char* message = nullptr;
  if (llvm::ParseIRInContext(
          context_, llvm::CreateMemoryBufferWithMemoryRangeCopy(bytes.data(), bytes.size(), ""),
          &parsed, &message) != 0)
    throw std::runtime_error("LLVM cannot read the program: " + TakeMessage(message));
  // OpenCL C fixes the size and alignment of its types, so the layouts agree on those.
  llvm::SetTarget(parsed, Toolchain::Get().triple.c_str());
  llvm::SetModuleDataLayout(parsed, DataLayout());
  return parsed;
}

void Ir::Link(llvm::Module other) {
  if (llvm::LinkModules2(module_, other) != 0) throw LinkError(std::exchange(errors_, ""));
}

void Ir::RunPasses(const std::string& passes) const {
  static const llvm::PassOptions options = llvm::CreatePassBuilderOptions();
  Check(llvm::RunPasses(module_, passes.c_str(), Toolchain::Get().machine, options));
}

std::string Ir::Bitcode() const { return TakeBytes(llvm::WriteBitcodeToMemoryBuffer(module_)); }

std::vector<Value> Ir::Functions() const {
  return Chain(llvm::GetFirstFunction(module_), llvm::GetNextFunction);
}

std::vector<Value> Ir::Globals() const {
  return Chain(llvm::GetFirstGlobal(module_), llvm::GetNextGlobal);
}

void Ir::Before(Value instruction) const {
  llvm::PositionBuilderBefore(builder_, instruction);
  llvm::SetCurrentDebugLocation2(builder_, llvm::InstructionGetDebugLoc(instruction));
}

void Ir::After(Value instruction) const {
  Value next = llvm::GetNextInstruction(instruction);
  while (OpcodeOf(next) == Opcode::kPhi) next = llvm::GetNextInstruction(next);
  Before(next);
}

void Ir::AtEnd(Block block) const {
  llvm::PositionBuilderAtEnd(builder_, block);
  llvm::SetCurrentDebugLocation2(builder_, nullptr);
}

Block Ir::AppendBlock(Value function) const {
  return llvm::AppendBasicBlockInContext(context_, function, "");
}

void Ir::Move(Value instruction) const {
  const std::string name = NameOf(instruction);
  llvm::InstructionRemoveFromParent(instruction);
  llvm::InsertIntoBuilderWithName(builder_, instruction, name.c_str());
}

void Ir::SetOperand(Value user, unsigned index, const std::function<Value()>& make) const {
  if (OpcodeOf(user) != Opcode::kPhi) {
    Before(user);
    return llvm::SetOperand(user, index, make());
  }
  // A phi may list a block twice, and must then have the same value for both.
  Block from = llvm::GetIncomingBlock(user, index);
  Before(llvm::GetBasicBlockTerminator(from));
  Value value = make();
  const auto count = static_cast<unsigned>(llvm::GetNumOperands(user));
  for (unsigned i = 0; i < count; ++i) {
    if (llvm::GetIncomingBlock(user, i) == from) llvm::SetOperand(user, i, value);
  }
}

Value Ir::Compute(Opcode opcode, Value left, Value right) const {
  return llvm::BuildBinOp(builder_, opcode, left, right, "");
}

Value Ir::Reinterpret(Value value, Type type) const {
  return llvm::BuildBitCast(builder_, IsPointer(value) ? Address(value) : value, type, "");
}

Type Ir::Struct(std::initializer_list<Type> members) const {
  return llvm::StructTypeInContext(context_, members.begin(), static_cast<unsigned>(members.size()),
                                   0);
}

Value Ir::Element(Type type, Value pointer, Value index) const {
  return llvm::BuildGEP2(builder_, type, pointer, &index, 1, "");
}

Value Ir::Address(Value pointer) const {
  return llvm::BuildPointerCast(builder_, pointer, Integer(64), "");
}

Value Ir::Call(Value function, const std::vector<Value>& arguments) const {
  return llvm::BuildCall2(builder_, llvm::GlobalGetValueType(function), function, arguments.data(),
                          static_cast<unsigned>(arguments.size()), "");
}

Value Ir::Call(const std::string& name, Type result, const std::vector<Value>& arguments) const {
  Value function = llvm::GetNamedFunction(module_, name.c_str());
  if (function == nullptr) {
    std::vector<Type> types(arguments.size());
    std::ranges::transform(arguments, types.begin(), llvm::TypeOf);
    function = llvm::AddFunction(
        module_, name.c_str(),
        llvm::FunctionType(result, types.data(), static_cast<unsigned>(types.size()), 0));
  }
  return Call(function, arguments);
}

Value Ir::Temporary(Value function, Type type) const {
  Block entry = llvm::GetFirstBasicBlock(function);
  if (Value first = llvm::GetFirstInstruction(entry)) {
    Before(first);
  } else {
    AtEnd(entry);
  }
  return llvm::BuildAlloca(builder_, type, "clrig-temporary");
}

Value Ir::Global(const std::string& name) const {
  Value global = llvm::GetNamedGlobal(module_, name.c_str());
  return global != nullptr ? global
                           : llvm::AddGlobal(module_, llvm::ArrayType(Integer(8), 0), name.c_str());
}

Value Ir::OwnGlobal(const std::string& name, Type type) const {
  if (Value known = llvm::GetNamedGlobal(module_, name.c_str())) return known;
  Value global = llvm::AddGlobal(module_, type, name.c_str());
  llvm::SetInitializer(global, llvm::ConstNull(type));
  llvm::SetLinkage(global, llvm::Linkage::kInternal);
  return global;
}

std::vector<Value> Ir::MetadataOf(Value global, std::string_view name) const {
  const unsigned kind =
      llvm::GetMDKindIDInContext(context_, name.data(), static_cast<unsigned>(name.size()));
  size_t count = 0;
  void* const entries = llvm::GlobalCopyAllMetadata(global, &count);
  std::vector<Value> operands;
  for (unsigned i = 0; i < count; ++i) {
    if (llvm::ValueMetadataEntriesGetKind(entries, i) != kind) continue;
    operands = OperandsOf(
        llvm::MetadataAsValue(context_, llvm::ValueMetadataEntriesGetMetadata(entries, i)));
  }
  llvm::DisposeValueMetadataEntries(entries);
  return operands;
}

void Ir::Annotate(Value instruction, std::string_view kind, const std::vector<Value>& node) const {
  llvm::SetMetadata(
      instruction, llvm::GetMDKindIDInContext(context_, kind.data(), Length(kind)),
      llvm::MDNodeInContext(context_, node.data(), static_cast<unsigned>(node.size())));
}

void Ir::SetAliasClass(Value access, std::initializer_list<std::string_view> names) const {
  const auto text = [&](std::string_view name) {
    return llvm::MDStringInContext(context_, name.data(), Length(name));
  };
  Value root = text("clrig");
  Value type = llvm::MDNodeInContext(context_, &root, 1);
  for (const std::string_view name : names)
    type = llvm::MDNodeInContext(context_, std::array{text(name), type, Int64(0)}.data(), 3);
  Annotate(access, "tbaa", {type, type, Int64(0)});
}

void Ir::Mark(Value function, std::string_view name) const {
  const unsigned kind = AttributeKind(name);
  llvm::AddAttributeAtIndex(
      function, llvm::kWholeFunction,
      kind != 0 ? llvm::CreateEnumAttribute(context_, kind, 0)
                : llvm::CreateStringAttribute(context_, name.data(), Length(name), "", 0));
}

bool IsMarked(Value function, std::string_view name) {
  const unsigned kind = AttributeKind(name);
  return (kind != 0 ? llvm::GetEnumAttributeAtIndex(function, llvm::kWholeFunction, kind)
                    : llvm::GetStringAttributeAtIndex(function, llvm::kWholeFunction, name.data(),
                                                      Length(name))) != nullptr;
}

void Unmark(Value function, std::string_view name) {
  if (const unsigned kind = AttributeKind(name)) {
    llvm::RemoveEnumAttributeAtIndex(function, llvm::kWholeFunction, kind);
  } else {
    llvm::RemoveStringAttributeAtIndex(function, llvm::kWholeFunction, name.data(), Length(name));
  }
}

unsigned AttributeKind(std::string_view name) {
  return llvm::GetEnumAttributeKindForName(name.data(), name.size());
}

void CopyParameterAttributes(Value function, Value call) {
  for (unsigned place = 1; place <= llvm::CountParams(function); ++place) {
    std::vector<llvm::Attribute> attributes(llvm::GetAttributeCountAtIndex(function, place));
    llvm::GetAttributesAtIndex(function, place, attributes.data());
    for (llvm::Attribute attribute : attributes) llvm::AddCallSiteAttribute(call, place, attribute);
  }
}

std::string NameOf(Value value) {
  size_t size = 0;
  const char* const name = llvm::GetValueName2(value, &size);
  return {name, size};
}

std::string TextOf(Type type) { return TakeMessage(llvm::PrintTypeToString(type)); }

llvm::Layout DataLayout() {
  if (present_layout == nullptr)
    present_layout = llvm::CreateTargetDataLayout(Toolchain::Get().machine);
  return present_layout;
}

uint64_t SizeOf(Type type) { return llvm::ABISizeOfType(DataLayout(), type); }

unsigned LanesOf(Type type) {
  return KindOf(type) == TypeKind::kVector ? llvm::GetVectorSize(type) : 1;
}

Type LaneOf(Type type) {
  return KindOf(type) == TypeKind::kVector ? llvm::GetElementType(type) : type;
}

Value Splat(Type type, uint64_t bits) {
  Value lane = llvm::ConstInt(LaneOf(type), bits, 0);
  const std::vector<Value> lanes(LanesOf(type), lane);
  return type == LaneOf(type) ? lane : llvm::ConstVector(lanes.data(), LanesOf(type));
}

std::optional<uint64_t> NumberOf(Value value) {
  if (llvm::IsAConstantInt(value) == nullptr) return std::nullopt;
  return static_cast<uint64_t>(llvm::ConstIntGetSExtValue(value));
}

std::vector<int> MaskOf(Value shuffle) {
  std::vector<int> mask(llvm::GetNumMaskElements(shuffle));
  for (unsigned i = 0; i < mask.size(); ++i) mask[i] = llvm::GetMaskValue(shuffle, i);
  return mask;
}

Opcode OpcodeOf(Value value) {
  return llvm::IsAConstantExpr(value) != nullptr ? llvm::GetConstOpcode(value)
                                                 : llvm::GetInstructionOpcode(value);
}

Value CalleeOf(Value instruction) {
  if (OpcodeOf(instruction) != Opcode::kCall) return nullptr;
  return llvm::IsAFunction(llvm::GetCalledValue(instruction));
}

bool IsCallOf(Value instruction, std::string_view function) {
  Value callee = CalleeOf(instruction);
  return callee != nullptr && NameOf(callee) == function;
}

std::vector<Value> ParametersOf(Value function) {
  std::vector<Value> parameters(llvm::CountParams(function));
  llvm::GetParams(function, parameters.data());
  return parameters;
}

unsigned IndexOfParameter(Value parameter) {
  const std::vector<Value> all = ParametersOf(llvm::GetParamParent(parameter));
  return static_cast<unsigned>(std::ranges::find(all, parameter) - all.begin());
}

std::vector<Value> OperandsOf(Value value) {
  std::vector<Value> operands(static_cast<size_t>(llvm::GetNumOperands(value)));
  for (unsigned i = 0; i < operands.size(); ++i) operands[i] = llvm::GetOperand(value, i);
  return operands;
}

std::vector<Value> UsersOf(Value value) {
  std::vector<Value> users;
  for (llvm::Use use : Chain(llvm::GetFirstUse(value), llvm::GetNextUse))
    users.push_back(llvm::GetUser(use));
  return users;
}

std::vector<Block> BlocksOf(Value function) {
  return Chain(llvm::GetFirstBasicBlock(function), llvm::GetNextBasicBlock);
}

std::vector<Block> SuccessorsOf(Block block) {
  Value end = llvm::GetBasicBlockTerminator(block);
  std::vector<Block> successors(llvm::GetNumSuccessors(end));
  for (unsigned i = 0; i < successors.size(); ++i) successors[i] = llvm::GetSuccessor(end, i);
  return successors;
}

std::vector<Value> InstructionsOf(Block block) {
  return Chain(llvm::GetFirstInstruction(block), llvm::GetNextInstruction);
}

std::vector<Value> InstructionsOf(Value function) {
  std::vector<Value> all;
  for (Block block : BlocksOf(function)) {
    const std::vector<Value> part = InstructionsOf(block);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

void Replace(Value instruction, Value value) {
  llvm::ReplaceAllUsesWith(instruction, value);
  llvm::InstructionEraseFromParent(instruction);
}

std::string TakeBytes(llvm::Buffer buffer) {
  std::string bytes(llvm::GetBufferStart(buffer), llvm::GetBufferSize(buffer));
  llvm::DisposeMemoryBuffer(buffer);
  return bytes;
}

std::string Fill(std::string_view text, std::initializer_list<Blank> blanks) {
  std::string filled;
  for (size_t at = 0; (at = text.find('$')) != std::string_view::npos;) {
    filled += text.substr(0, at);
    text.remove_prefix(at + 1);
    const Blank* const blank = std::ranges::find_if(
        blanks, [&](const Blank& each) { return text.starts_with(each.name); });
    filled += blank == blanks.end() ? "$" : blank->value;
    if (blank != blanks.end()) text.remove_prefix(blank->name.size());
  }
  return filled += text;
}

}  // namespace clrig::internal::helper
