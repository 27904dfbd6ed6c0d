#include "base/file_ledger.h"

#include <tsl/robin_map.h>

#include "base/hash.h"
#include "base/thread_pool.h"

namespace quern {
namespace {

struct HashIdentity {
  std::size_t operator()(FileIdentity file) const { return hash_words(file.device, file.inode); }
};

struct Ledger {
  Mutex mutex;
  tsl::robin_map<FileIdentity, FileUse, HashIdentity> uses{128};
};

Ledger* ledger;

}  // namespace

void open_file_ledger() { ledger = new Ledger; }

void record_file_use(FileIdentity file, FileUse use) {
  if (!ledger) return;
  const Lock lock(ledger->mutex);
  FileUse& recorded = ledger->uses[file];
  recorded = std::max(recorded, use);
}

void protect_input(std::string_view path) {
  if (const auto file = identify_file(std::string(path).c_str())) record_file_use(*file, FileUse::Input);
}

FileUse find_file_use(FileIdentity file) {
  if (!ledger) return FileUse::None;
  const Lock lock(ledger->mutex);
  const auto found = ledger->uses.find(file);
  return found == ledger->uses.end() ? FileUse::None : found->second;
}

}  // namespace quern
