// Reads target triples.
#include "target/target.h"

namespace quern {

const Target* find_target(std::string_view triple) {
  const std::string_view processor = triple.substr(0, triple.find('-'));
  std::string_view system = triple.substr(processor.size());
  system.remove_prefix(std::min(system.find("-linux"), system.size()));  // the vendor
  if (system != "-linux-gnu" && system != "-linux") return nullptr;
  for (const Target* target : {&kTargetX86_64, &kTargetAArch64}) {
    if (processor == target->debian_name || processor == target->triple.substr(0, target->triple.find('-')))
      return target;
  }
  return nullptr;
}

}  // namespace quern
