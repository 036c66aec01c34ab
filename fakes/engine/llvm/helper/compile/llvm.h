// The part of LLVM's C interface that the engine uses, without the prefix of its names.
//
// It is declared here and bound at first use, so that one program works with whichever LLVM the
// machine's POCL brings, from version 15 on, and so that building clrig needs none.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LLVM_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LLVM_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace clrig::internal::helper::llvm {

using Attribute = struct OpaqueAttribute*;
using Block = struct OpaqueBlock*;
using Buffer = struct OpaqueBuffer*;
using Builder = struct OpaqueBuilder*;
using Context = struct OpaqueContext*;
using Diagnostic = struct OpaqueDiagnostic*;
using Dylib = struct OpaqueDylib*;
using Error = struct OpaqueError*;
using Generator = struct OpaqueGenerator*;
using Jit = struct OpaqueJit*;
using Layout = struct OpaqueLayout*;
using Machine = struct OpaqueMachine*;
using Metadata = struct OpaqueMetadata*;
using Module = struct OpaqueModule*;
using PassOptions = struct OpaquePassOptions*;
using Symbol = struct OpaqueSymbol*;
using SymbolSet = struct OpaqueSymbolSet*;
using Target = struct OpaqueTarget*;
using Type = struct OpaqueType*;
using Use = struct OpaqueUse*;
using Value = struct OpaqueValue*;
using Bool = int;

// NOLINTBEGIN(performance-enum-size): the sizes are LLVM's
enum class Opcode : int {
  kNone = 0,
  kRet = 1,
  kBranch = 2,
  kSwitch = 3,
  kAdd = 8,
  kSub = 10,
  kMul = 12,
  kUDiv = 14,
  kSDiv = 15,
  kURem = 17,
  kSRem = 18,
  kShl = 20,
  kLShr = 21,
  kAShr = 22,
  kAnd = 23,
  kOr = 24,
  kXor = 25,
  kAlloca = 26,
  kLoad = 27,
  kStore = 28,
  kElementPointer = 29,
  kTrunc = 30,
  kZExt = 31,
  kSExt = 32,
  kFPToUI = 33,
  kFPToSI = 34,
  kPtrToInt = 39,
  kIntToPtr = 40,
  kBitCast = 41,
  kICmp = 42,
  kPhi = 44,
  kCall = 45,
  kSelect = 46,
  kExtractElement = 50,
  kInsertElement = 51,
  kShuffleVector = 52,
  kExtractValue = 53,
  kFence = 55,
  kCompareExchange = 56,
  kAtomicUpdate = 57,
  kAddrSpaceCast = 60,
  kFreeze = 68,
};
enum class TypeKind : int {
  kVoid = 0,
  kHalf = 1,
  kFloat = 2,
  kDouble = 3,
  kInteger = 8,
  kStruct = 10,
  kArray = 11,
  kPointer = 12,
  kVector = 13,
};
enum class Linkage : int { kExternal = 0, kAvailableExternally = 1, kLinkOnce = 2, kInternal = 8 };
enum class Predicate : int { kEqual = 32, kUnequal = 33, kFirstSigned = 38 };
enum class AtomicOperation : int {
  kExchange = 0,
  kAnd = 3,
  kOr = 5,
  kFirstExtreme = 7,
  kLastExtreme = 10
};
// NOLINTEND(performance-enum-size)

struct PlacedSymbol {
  Symbol name;
  uint64_t address;
  uint8_t flags = 1;  // it is exported
  uint8_t target_flags = 0;
};

inline constexpr unsigned kWholeFunction = ~0U;  // as the index of an attribute
inline constexpr unsigned kKernelConvention = 76;

// Null if this LLVM lacks it. Loads LLVM first; throws std::runtime_error if that fails.
void* FindSymbol(const char* name);

// Throws std::runtime_error.
void* RequireSymbol(const char* name);

template <size_t kSize>
struct SymbolName {
  // NOLINTNEXTLINE(google-explicit-constructor,*-avoid-c-arrays): it stands for a literal
  constexpr SymbolName(const char (&literal)[kSize]) { std::copy_n(literal, kSize, text.data()); }

  std::array<char, kSize> text{};
};

template <SymbolName kName, class Result, class... Parameters>
struct Entry {
  Result operator()(Parameters... arguments) const {
    static void* const address = RequireSymbol(kName.text.data());
    return reinterpret_cast<Result (*)(Parameters...)>(address)(arguments...);
  }

  bool Exists() const {
    static const bool exists = FindSymbol(kName.text.data()) != nullptr;
    return exists;
  }
};

// The name, the result and the parameters.
#define CLRIG_LLVM(name, ...) inline constexpr Entry<"LLVM" #name, __VA_ARGS__> name

// NOLINTBEGIN(readability-identifier-naming): they stand for functions

// Contexts, modules and their bytes.
CLRIG_LLVM(ContextCreate, Context);
CLRIG_LLVM(ContextDispose, void, Context);
CLRIG_LLVM(ContextSetDiagnosticHandler, void, Context, void (*)(Diagnostic, void*), void*);
CLRIG_LLVM(ContextSetOpaquePointers, void, Context, Bool);  // until 16
CLRIG_LLVM(GetDiagInfoDescription, char*, Diagnostic);
CLRIG_LLVM(GetDiagInfoSeverity, int, Diagnostic);
CLRIG_LLVM(DisposeMessage, void, char*);
CLRIG_LLVM(GetErrorMessage, char*, Error);
CLRIG_LLVM(DisposeErrorMessage, void, char*);
CLRIG_LLVM(CreateMemoryBufferWithContentsOfFile, Bool, const char*, Buffer*, char**);
CLRIG_LLVM(CreateMemoryBufferWithMemoryRangeCopy, Buffer, const char*, size_t, const char*);
CLRIG_LLVM(GetBufferStart, const char*, Buffer);
CLRIG_LLVM(GetBufferSize, size_t, Buffer);
CLRIG_LLVM(DisposeMemoryBuffer, void, Buffer);
CLRIG_LLVM(ParseIRInContext, Bool, Context, Buffer, Module*, char**);
CLRIG_LLVM(GetBitcodeModuleInContext2, Bool, Context, Buffer, Module*);
CLRIG_LLVM(WriteBitcodeToMemoryBuffer, Buffer, Module);
CLRIG_LLVM(LinkModules2, Bool, Module, Module);
CLRIG_LLVM(VerifyModule, Bool, Module, int, char**);
CLRIG_LLVM(SetTarget, void, Module, const char*);
CLRIG_LLVM(SetModuleDataLayout, void, Module, Layout);
CLRIG_LLVM(StripModuleDebugInfo, Bool, Module);

// Types.
CLRIG_LLVM(GetTypeKind, TypeKind, Type);
CLRIG_LLVM(PrintTypeToString, char*, Type);
CLRIG_LLVM(VoidTypeInContext, Type, Context);
CLRIG_LLVM(IntTypeInContext, Type, Context, unsigned);
CLRIG_LLVM(PointerTypeInContext, Type, Context, unsigned);
CLRIG_LLVM(StructTypeInContext, Type, Context, const Type*, unsigned, Bool);
CLRIG_LLVM(ArrayType, Type, Type, unsigned);
CLRIG_LLVM(VectorType, Type, Type, unsigned);
CLRIG_LLVM(FunctionType, Type, Type, const Type*, unsigned, Bool);
CLRIG_LLVM(GetReturnType, Type, Type);
CLRIG_LLVM(GetElementType, Type, Type);
CLRIG_LLVM(GetArrayLength, unsigned, Type);
CLRIG_LLVM(GetVectorSize, unsigned, Type);
CLRIG_LLVM(GetPointerAddressSpace, unsigned, Type);
CLRIG_LLVM(StructGetTypeAtIndex, Type, Type, unsigned);
CLRIG_LLVM(CountStructElementTypes, unsigned, Type);
CLRIG_LLVM(GetStructName, const char*, Type);
CLRIG_LLVM(SizeOfTypeInBits, uint64_t, Layout, Type);
CLRIG_LLVM(ABISizeOfType, uint64_t, Layout, Type);
CLRIG_LLVM(StoreSizeOfType, uint64_t, Layout, Type);
CLRIG_LLVM(ABIAlignmentOfType, unsigned, Layout, Type);
CLRIG_LLVM(OffsetOfElement, uint64_t, Layout, Type, unsigned);

// Values and constants.
CLRIG_LLVM(TypeOf, Type, Value);
CLRIG_LLVM(GetValueName2, const char*, Value, size_t*);
CLRIG_LLVM(SetValueName2, void, Value, const char*, size_t);
CLRIG_LLVM(GetNumOperands, int, Value);
CLRIG_LLVM(GetOperand, Value, Value, unsigned);
CLRIG_LLVM(SetOperand, void, Value, unsigned, Value);
CLRIG_LLVM(GetFirstUse, Use, Value);
CLRIG_LLVM(GetNextUse, Use, Use);
CLRIG_LLVM(GetUser, Value, Use);
CLRIG_LLVM(ReplaceAllUsesWith, void, Value, Value);
CLRIG_LLVM(IsAArgument, Value, Value);
CLRIG_LLVM(IsAConstantExpr, Value, Value);
CLRIG_LLVM(IsAConstantInt, Value, Value);
CLRIG_LLVM(IsAFunction, Value, Value);
CLRIG_LLVM(IsAGlobalVariable, Value, Value);
CLRIG_LLVM(IsAInstruction, Value, Value);
CLRIG_LLVM(IsAMemIntrinsic, Value, Value);
CLRIG_LLVM(IsAMemSetInst, Value, Value);
CLRIG_LLVM(IsUndef, Bool, Value);
CLRIG_LLVM(IsNull, Bool, Value);
CLRIG_LLVM(ConstInt, Value, Type, uint64_t, Bool);
CLRIG_LLVM(ConstNull, Value, Type);
CLRIG_LLVM(ConstAllOnes, Value, Type);
CLRIG_LLVM(ConstVector, Value, const Value*, unsigned);
CLRIG_LLVM(ConstArray, Value, Type, const Value*, unsigned);
CLRIG_LLVM(ConstIntGetSExtValue, int64_t, Value);
CLRIG_LLVM(GetConstOpcode, Opcode, Value);
CLRIG_LLVM(ConstPtrToInt, Value, Value, Type);
CLRIG_LLVM(ConstIntToPtr, Value, Value, Type);
CLRIG_LLVM(ConstAddrSpaceCast, Value, Value, Type);

// Globals and functions.
CLRIG_LLVM(AddGlobal, Value, Module, Type, const char*);
CLRIG_LLVM(AddGlobalInAddressSpace, Value, Module, Type, const char*, unsigned);
CLRIG_LLVM(DeleteGlobal, void, Value);
CLRIG_LLVM(GetNamedGlobal, Value, Module, const char*);
CLRIG_LLVM(GetFirstGlobal, Value, Module);
CLRIG_LLVM(GetNextGlobal, Value, Value);
CLRIG_LLVM(GlobalGetValueType, Type, Value);
CLRIG_LLVM(SetInitializer, void, Value, Value);
CLRIG_LLVM(GetInitializer, Value, Value);
CLRIG_LLVM(IsGlobalConstant, int, Value);
CLRIG_LLVM(SetComdat, void, Value, void*);
CLRIG_LLVM(SetGlobalConstant, void, Value, Bool);
CLRIG_LLVM(IsDeclaration, Bool, Value);
CLRIG_LLVM(GetLinkage, Linkage, Value);
CLRIG_LLVM(SetLinkage, void, Value, Linkage);
CLRIG_LLVM(SetSection, void, Value, const char*);
CLRIG_LLVM(AddFunction, Value, Module, const char*, Type);
CLRIG_LLVM(GetNamedFunction, Value, Module, const char*);
CLRIG_LLVM(GetFirstFunction, Value, Module);
CLRIG_LLVM(GetNextFunction, Value, Value);
CLRIG_LLVM(CountParams, unsigned, Value);
CLRIG_LLVM(GetParams, void, Value, Value*);
CLRIG_LLVM(GetParamParent, Value, Value);
CLRIG_LLVM(GetFunctionCallConv, unsigned, Value);
CLRIG_LLVM(SetFunctionCallConv, void, Value, unsigned);

// Attributes.
CLRIG_LLVM(GetEnumAttributeKindForName, unsigned, const char*, size_t);
CLRIG_LLVM(CreateEnumAttribute, Attribute, Context, unsigned, uint64_t);
CLRIG_LLVM(CreateStringAttribute, Attribute, Context, const char*, unsigned, const char*, unsigned);
CLRIG_LLVM(GetEnumAttributeValue, uint64_t, Attribute);
CLRIG_LLVM(GetTypeAttributeValue, Type, Attribute);
CLRIG_LLVM(AddAttributeAtIndex, void, Value, unsigned, Attribute);
CLRIG_LLVM(GetAttributeCountAtIndex, unsigned, Value, unsigned);
CLRIG_LLVM(GetAttributesAtIndex, void, Value, unsigned, Attribute*);
CLRIG_LLVM(GetEnumAttributeAtIndex, Attribute, Value, unsigned, unsigned);
CLRIG_LLVM(GetStringAttributeAtIndex, Attribute, Value, unsigned, const char*, unsigned);
CLRIG_LLVM(RemoveEnumAttributeAtIndex, void, Value, unsigned, unsigned);
CLRIG_LLVM(RemoveStringAttributeAtIndex, void, Value, unsigned, const char*, unsigned);
CLRIG_LLVM(AddCallSiteAttribute, void, Value, unsigned, Attribute);
CLRIG_LLVM(GetCallSiteEnumAttribute, Attribute, Value, unsigned, unsigned);
CLRIG_LLVM(RemoveCallSiteEnumAttribute, void, Value, unsigned, unsigned);

// Metadata and lines.
CLRIG_LLVM(GetMDKindIDInContext, unsigned, Context, const char*, unsigned);
CLRIG_LLVM(MDStringInContext, Value, Context, const char*, unsigned);
CLRIG_LLVM(MDNodeInContext, Value, Context, const Value*, unsigned);
CLRIG_LLVM(MetadataAsValue, Value, Context, Metadata);
CLRIG_LLVM(GetMDString, const char*, Value, unsigned*);
CLRIG_LLVM(SetMetadata, void, Value, unsigned, Value);
CLRIG_LLVM(GlobalCopyAllMetadata, void*, Value, size_t*);
CLRIG_LLVM(ValueMetadataEntriesGetKind, unsigned, void*, unsigned);
CLRIG_LLVM(ValueMetadataEntriesGetMetadata, Metadata, void*, unsigned);
CLRIG_LLVM(DisposeValueMetadataEntries, void, void*);
CLRIG_LLVM(InstructionGetDebugLoc, Metadata, Value);
CLRIG_LLVM(DILocationGetLine, unsigned, Metadata);
CLRIG_LLVM(DILocationGetScope, Metadata, Metadata);
CLRIG_LLVM(DILocationGetInlinedAt, Metadata, Metadata);
CLRIG_LLVM(DIScopeGetFile, Metadata, Metadata);
CLRIG_LLVM(ValueAsMetadata, Metadata, Value);
CLRIG_LLVM(DIVariableGetFile, Metadata, Metadata);
CLRIG_LLVM(DIVariableGetLine, unsigned, Metadata);
CLRIG_LLVM(DIFileGetFilename, const char*, Metadata, unsigned*);
CLRIG_LLVM(DIFileGetDirectory, const char*, Metadata, unsigned*);

// Blocks and instructions.
CLRIG_LLVM(AppendBasicBlockInContext, Block, Context, Value, const char*);
CLRIG_LLVM(InsertBasicBlockInContext, Block, Context, Block, const char*);
CLRIG_LLVM(GetFirstBasicBlock, Block, Value);
CLRIG_LLVM(GetNextBasicBlock, Block, Block);
CLRIG_LLVM(GetBasicBlockParent, Value, Block);
CLRIG_LLVM(GetBasicBlockTerminator, Value, Block);
CLRIG_LLVM(BasicBlockAsValue, Value, Block);
CLRIG_LLVM(GetFirstInstruction, Value, Block);
CLRIG_LLVM(GetNextInstruction, Value, Value);
CLRIG_LLVM(GetPreviousInstruction, Value, Value);
CLRIG_LLVM(GetInstructionParent, Block, Value);
CLRIG_LLVM(GetInstructionOpcode, Opcode, Value);
CLRIG_LLVM(InstructionEraseFromParent, void, Value);
CLRIG_LLVM(InstructionRemoveFromParent, void, Value);
CLRIG_LLVM(GetNumSuccessors, unsigned, Value);
CLRIG_LLVM(GetSuccessor, Block, Value, unsigned);
CLRIG_LLVM(SetSuccessor, void, Value, unsigned, Block);
CLRIG_LLVM(GetIncomingBlock, Block, Value, unsigned);
CLRIG_LLVM(AddIncoming, void, Value, const Value*, const Block*, unsigned);
CLRIG_LLVM(AddCase, void, Value, Value, Block);
CLRIG_LLVM(GetCalledValue, Value, Value);
CLRIG_LLVM(GetNumArgOperands, unsigned, Value);
CLRIG_LLVM(SetInstructionCallConv, void, Value, unsigned);
CLRIG_LLVM(GetAllocatedType, Type, Value);
CLRIG_LLVM(GetAlignment, unsigned, Value);
CLRIG_LLVM(SetAlignment, void, Value, unsigned);
CLRIG_LLVM(GetVolatile, Bool, Value);
CLRIG_LLVM(SetVolatile, void, Value, Bool);
CLRIG_LLVM(GetOrdering, int, Value);
CLRIG_LLVM(GetAtomicRMWBinOp, AtomicOperation, Value);
CLRIG_LLVM(GetICmpPredicate, Predicate, Value);
CLRIG_LLVM(GetGEPSourceElementType, Type, Value);
CLRIG_LLVM(SetIsInBounds, void, Value, Bool);
CLRIG_LLVM(GEPSetNoWrapFlags, void, Value, unsigned);  // from 19
CLRIG_LLVM(GetNumMaskElements, unsigned, Value);
CLRIG_LLVM(GetMaskValue, int, Value, unsigned);

// For coverage.
CLRIG_LLVM(GetSubprogram, Metadata, Value);
CLRIG_LLVM(DISubprogramGetLine, unsigned, Metadata);
CLRIG_LLVM(DILocationGetColumn, unsigned, Metadata);
CLRIG_LLVM(IsASwitchInst, Value, Value);
CLRIG_LLVM(GetCondition, Value, Value);
CLRIG_LLVM(GetSwitchCaseValue, Value, Value, unsigned);  // from 22

// Building.
CLRIG_LLVM(CreateBuilderInContext, Builder, Context);
CLRIG_LLVM(DisposeBuilder, void, Builder);
CLRIG_LLVM(PositionBuilderBefore, void, Builder, Value);
CLRIG_LLVM(PositionBuilderAtEnd, void, Builder, Block);
CLRIG_LLVM(SetCurrentDebugLocation2, void, Builder, Metadata);
CLRIG_LLVM(InsertIntoBuilderWithName, void, Builder, Value, const char*);
CLRIG_LLVM(BuildRet, Value, Builder, Value);
CLRIG_LLVM(BuildRetVoid, Value, Builder);
CLRIG_LLVM(BuildBr, Value, Builder, Block);
CLRIG_LLVM(BuildCondBr, Value, Builder, Value, Block, Block);
CLRIG_LLVM(BuildSwitch, Value, Builder, Value, Block, unsigned);
CLRIG_LLVM(BuildBinOp, Value, Builder, Opcode, Value, Value, const char*);
CLRIG_LLVM(BuildICmp, Value, Builder, Predicate, Value, Value, const char*);
CLRIG_LLVM(BuildSelect, Value, Builder, Value, Value, Value, const char*);
CLRIG_LLVM(BuildFreeze, Value, Builder, Value, const char*);
CLRIG_LLVM(BuildPhi, Value, Builder, Type, const char*);
CLRIG_LLVM(BuildAlloca, Value, Builder, Type, const char*);
CLRIG_LLVM(BuildLoad2, Value, Builder, Type, Value, const char*);
CLRIG_LLVM(BuildStore, Value, Builder, Value, Value);
CLRIG_LLVM(BuildGEP2, Value, Builder, Type, Value, const Value*, unsigned, const char*);
CLRIG_LLVM(BuildCall2, Value, Builder, Type, Value, const Value*, unsigned, const char*);
CLRIG_LLVM(BuildPointerCast, Value, Builder, Value, Type, const char*);
CLRIG_LLVM(BuildIntCast2, Value, Builder, Value, Type, Bool, const char*);
CLRIG_LLVM(BuildBitCast, Value, Builder, Value, Type, const char*);
CLRIG_LLVM(BuildMemCpy, Value, Builder, Value, unsigned, Value, unsigned, Value);
CLRIG_LLVM(BuildMemMove, Value, Builder, Value, unsigned, Value, unsigned, Value);
CLRIG_LLVM(BuildMemSet, Value, Builder, Value, Value, Value, unsigned);
CLRIG_LLVM(BuildShuffleVector, Value, Builder, Value, Value, Value, const char*);
CLRIG_LLVM(BuildExtractValue, Value, Builder, Value, unsigned, const char*);
CLRIG_LLVM(BuildExtractElement, Value, Builder, Value, Value, const char*);
CLRIG_LLVM(BuildInsertElement, Value, Builder, Value, Value, Value, const char*);

// Optimising, and making and loading machine code.
CLRIG_LLVM(ParseCommandLineOptions, void, int, const char* const*, const char*);
CLRIG_LLVM(GetDefaultTargetTriple, char*);
CLRIG_LLVM(GetHostCPUName, char*);
CLRIG_LLVM(GetHostCPUFeatures, char*);
CLRIG_LLVM(GetTargetFromTriple, Bool, const char*, Target*, char**);
CLRIG_LLVM(CreateTargetMachine, Machine, Target, const char*, const char*, const char*, int, int,
           int);
CLRIG_LLVM(CreateTargetDataLayout, Layout, Machine);
CLRIG_LLVM(DisposeTargetData, void, Layout);
CLRIG_LLVM(TargetMachineEmitToMemoryBuffer, Bool, Machine, Module, int, char**, Buffer*);
CLRIG_LLVM(CreatePassBuilderOptions, PassOptions);
CLRIG_LLVM(RunPasses, Error, Module, const char*, Machine, PassOptions);
CLRIG_LLVM(OrcCreateLLJIT, Error, Jit*, void*);
CLRIG_LLVM(OrcDisposeLLJIT, Error, Jit);
CLRIG_LLVM(OrcLLJITGetMainJITDylib, Dylib, Jit);
CLRIG_LLVM(OrcCreateDynamicLibrarySearchGeneratorForProcess, Error, Generator*, char, void*, void*);
CLRIG_LLVM(OrcJITDylibAddGenerator, void, Dylib, Generator);
CLRIG_LLVM(OrcLLJITMangleAndIntern, Symbol, Jit, const char*);
CLRIG_LLVM(OrcAbsoluteSymbols, SymbolSet, PlacedSymbol*, size_t);
CLRIG_LLVM(OrcJITDylibDefine, Error, Dylib, SymbolSet);
CLRIG_LLVM(OrcLLJITAddObjectFile, Error, Jit, Dylib, Buffer);
CLRIG_LLVM(OrcLLJITLookup, Error, Jit, uint64_t*, const char*);

// NOLINTEND(readability-identifier-naming)
#undef CLRIG_LLVM

}  // namespace clrig::internal::helper::llvm

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LLVM_H_
