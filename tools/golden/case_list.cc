#include "clrig/tools/golden/case_list.h"

#include <new>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/parse/load_case.h"
#include "clrig/tools/golden/piglit/piglit.h"

namespace clrig::internal::golden {

std::vector<CaseId> ListCases(const std::string& path) {
  if (IsPiglitFile(path)) return ListPiglitTests(path);
  try {
    const CaseFile file(path);
    std::vector<CaseId> ids;
    for (const std::string& name : file.names()) ids.push_back({path, name, ids.size()});
    return ids;
  } catch (const CaseError&) {
    return {{path}};
  } catch (const std::bad_alloc&) {
    return {{path}};
  }
}

}  // namespace clrig::internal::golden
