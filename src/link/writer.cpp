// Writes the file in batches of neighbouring parts. A thread makes a batch in a buffer of its own, hashes it while it
// is still in the cache, and hands it to the kernel, which costs less than faulting in the pages of a mapped output.
// The batches do not depend on the number of threads, so neither does the build id.
#include "base/output_file.h"
#include "link/hashing.h"
#include "link/passes.h"

namespace quern::link {
namespace {

// Larger writes get larger pages in the kernel's cache; much larger buffers fall out of the processor's.
constexpr u64 kBatchSize = 512 << 10;

struct Batch {
  u64 offset;
  u64 size;
  u32 first;
  u32 last;
};

u64 file_offset_of(const Part& part) { return part.section->file_offset + part.offset; }

class Writer {
 public:
  explicit Writer(Linker& linker) : linker_(linker) {}

  void write();

 private:
  void plan_batches();
  void write_batch(std::size_t index);
  void write_build_id();

  Linker& linker_;
  OutputFile file_;
  std::vector<const Part*> parts_;
  std::vector<Batch> batches_;
  std::vector<XXH128_hash_t> hashes_;
  std::vector<std::span<u8>> buffers_;  // one for each thread
  u8* image_ = nullptr;                 // the whole file, if it is small or goes to a pipe
};

void Writer::plan_batches() {
  for (const OutputSection* section : linker_.ordered) {
    for (const Part& part : section->parts) {
      const u64 offset = file_offset_of(part);
      if (batches_.empty() || offset - batches_.back().offset >= kBatchSize)
        batches_.push_back({offset, 0, u32(parts_.size())});
      parts_.push_back(&part);
      batches_.back().size = offset + part.size - batches_.back().offset;
      batches_.back().last = parts_.size();
    }
  }
}

void Writer::write_batch(std::size_t index) {
  const Batch& batch = batches_[index];
  u8* out = image_ ? image_ + batch.offset : nullptr;
  if (!image_) {
    std::span<u8>& buffer = buffers_[linker_.thread_index()];
    if (buffer.size() < batch.size) {
      const u64 size = std::max(batch.size, std::min<u64>(2 * buffer.size(), 2 * batch.size));
      buffer = {static_cast<u8*>(linker_.arena().allocate(size, 64)), size};
    }
    out = buffer.data();
  }
  u8* end = out;
  for (const Part* part : std::span(parts_).subspan(batch.first, batch.last - batch.first)) {
    u8* place = out + (file_offset_of(*part) - batch.offset);
    std::memset(end, 0, place - end + (part->needs_zeros ? part->size : 0));
    part->write(linker_, *part, place);
    end = place + part->size;
  }
  if (!hashes_.empty()) hashes_[index] = XXH3_128bits(out, batch.size);
  if (!image_) file_.write_at(batch.offset, {out, batch.size});
}

void Writer::write_build_id() {
  const XXH128_hash_t halves[] = {XXH3_128bits_withSeed(hashes_.data(), hashes_.size() * sizeof hashes_[0], 0),
                                  XXH3_128bits_withSeed(hashes_.data(), hashes_.size() * sizeof hashes_[0], 1)};
  const std::span<const u8> id(reinterpret_cast<const u8*>(halves), linker_.options.build_id_bytes.size());
  const OutputSection& note = linker_.section(Standard::BuildId);
  const u64 offset = note.file_offset + note.size - id.size();
  image_ ? void(std::memcpy(image_ + offset, id.data(), id.size())) : file_.write_at(offset, id);
}

void Writer::write() {
  const Options& options = linker_.options;
  const auto check = [&](int error) {
    if (error) linker_.fatal("cannot write {}: {}", options.output, describe_errno(error));
  };
  check(file_.open(options.output, options.is_relocatable() ? OutputFile::Mode::Data : OutputFile::Mode::Executable));
  plan_batches();
  const u64 size = batches_.back().offset + batches_.back().size;
  if (batches_.size() == 1 || !file_.is_seekable()) {
    image_ = file_.allocate(size);
    if (!image_) check(file_.commit());
  } else {
    // A file that is mostly gaps, which large alignments make, stays sparse.
    u64 filled = 0;
    for (const Batch& batch : batches_) filled += batch.size;
    if (filled >= size / 2) file_.reserve(size);
    buffers_.resize(linker_.thread_count());
  }
  if (options.build_id == BuildId::Hash) hashes_.resize(batches_.size());
  linker_.parallel_for(batches_.size(), [&](std::size_t index) { write_batch(index); });
  linker_.stop_on_errors();
  if (!hashes_.empty()) write_build_id();
  check(file_.commit());
}

}  // namespace

void write_output(Linker& linker) { Writer(linker).write(); }

}  // namespace quern::link
