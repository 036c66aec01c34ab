#include "clrig/fakes/report/site_key.h"

#include <set>

#include "clrig/fakes/base/codec.h"

namespace clrig::internal::report {

std::string KeyOfSites(const Finding& finding) {
  std::multiset<std::string> sites;
  // The text tells apart two sources that came as strings.
  for (const Finding::Site& site : finding.sites)
    sites.insert(Encoded(site.kernel, site.file, site.line, site.text));
  std::string key = finding.subject;
  for (const std::string& site : sites) key += site;
  return key;
}

}  // namespace clrig::internal::report
