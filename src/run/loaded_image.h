// The program's side of an image: the dynamic loader maps it as a library, and this gives it what only an executable
// would have had.
#pragma once

#include "base/common.h"

namespace quern::run {

class ImageFile;

class LoadedImage {
 public:
  class Host {
   public:
    // The image is in its place. This may come within load(), if the loader runs some of the program's code.
    virtual void attach(LoadedImage& image) = 0;
    // A stub was called whose slot is not set. Returns where it is to go.
    virtual void* resolve(u32 function) = 0;

   protected:
    ~Host() = default;
  };

  struct Options {
    // Address space that counts as part of the image, after its end. It starts with the index of the unwind tables,
    // which the host is to put there.
    u64 area_size = 0;
    bool is_debugged = false;  // the file stays open, for a debugger to read
  };

  // A process loads one image, for good. This closes the descriptor, and throws SystemError.
  static LoadedImage& load(int descriptor, const Options& options, Host& host);

  // The sections that image_file.h describes.
  std::span<void*> slots() const { return words(slots_); }
  std::span<void*> addresses() const { return words(addresses_); }
  std::span<void*> accessors() const { return words(accessors_); }
  static void* call_accessor(void* accessor) { return reinterpret_cast<void* (*)()>(accessor)(); }

  u64 start() const { return base_ + start_; }
  u64 area() const { return base_ + area_; }
  // The .eh_frame_hdr that the linker made.
  std::span<const u8> frame_index() const { return {at<const u8>(frame_index_.start), frame_index_.size}; }
  // Whether each thread-local variable that the program uses is at one distance from every thread's pointer.
  bool has_fixed_thread_offsets() const { return is_executable_; }
  // The number of the function whose stub this is.
  std::optional<u32> function_at(const void* address) const;

  void* resolve(void** slot);
  // Runs the constructors and main, and exits with its status. Each argument is followed by a NUL.
  [[noreturn]] void run(std::span<const std::string_view> arguments) const;

 private:
  // By the addresses in the file.
  struct Range {
    u64 start = 0;
    u64 size = 0;
  };

  // A symbol of the image that takes the place of a library's.
  struct Override {
    std::string name;
    u64 address;
    u64 copied_size;
  };

  explicit LoadedImage(Host& host) : host_(host) {}

  template <class T>
  T* at(u64 address) const {
    return reinterpret_cast<T*>(base_ + address);
  }
  std::span<void*> words(Range range) const { return {at<void*>(range.start), range.size / sizeof(void*)}; }

  void prepare_segments(const ImageFile& file, u64 area_size);
  void prepare_dynamic_entries(const ImageFile& file);
  void prepare_overrides(const ImageFile& file);
  void attach();
  void apply_overrides() const;

  Host& host_;
  std::string path_;
  u64 base_ = 0;
  u64 start_ = 0;
  u64 area_ = 0;
  Range slots_, addresses_, accessors_, main_;
  std::vector<Range> code_;
  Range frame_index_;
  Range thread_data_;
  Range early_constructors_, constructors_;
  u64 init_ = 0;
  std::vector<Override> overrides_;
  bool is_executable_ = false;  // as it was linked
  bool is_movable_ = true;
  bool is_attached_ = false;
};

}  // namespace quern::run
