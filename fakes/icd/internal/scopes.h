// Which table the cl* symbols call. All of this is safe from any thread, and from global
// constructors and destructors.

#ifndef CLRIG_FAKES_ICD_INTERNAL_SCOPES_H_
#define CLRIG_FAKES_ICD_INTERNAL_SCOPES_H_

#include "clrig/fakes/model/call_table.h"
#include "clrig/runtime/api.h"

namespace clrig::internal::icd {

// `scope` only tells one scope from another.
void BeginScope(const void* scope, Api& api);
void EndScope(const void* scope);

// The table of the newest scope, or null.
Api* TableInScope();

// The result of a call for which there is no table. Explains a failure on standard error.
cl_int AnswerWithNoTable(Function function);

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_SCOPES_H_
