// One CIE for each kind of frame, and an FDE for each frame (LSB, "Exception Frames"; DWARF 5, section 6.4.1).
#include "mc/frame_writer.h"

namespace quern::mc {
namespace {

using namespace pointer_encoding;

class FrameWriter {
 public:
  FrameWriter(Assembly& assembly, FrameFormat format) : assembly_(assembly), is_eh_(format == FrameFormat::Eh) {
    const auto [id, is_new] = assembly.find_or_add_section({is_eh_ ? ".eh_frame" : ".debug_frame"});
    assembly.switch_to(id);
    if (is_new && is_eh_) assembly.current().out.flags = SHF_ALLOC;
    assembly.current().out.alignment = std::max<u64>(assembly.current().out.alignment, 8);
  }

  void add(SectionId section_id, const Frame& frame, bool is_last) {
    const Section& section = assembly_.section(section_id);
    const u32 cie = find_cie(frame);
    const u32 start = begin_length(out());
    const u64 address = section.fragments.address(frame.start);
    const Value code{static_cast<i64>(address), assembly_.start_of(section_id)};
    if (is_eh_) {
      put_integer(out(), offset() - cie, 4);
      put_pointer(kNear, code);
    } else {
      assembly_.add_data({cie, assembly_.start_of(assembly_.current_id())}, 4);
      assembly_.add_data(code, 8);
    }
    put_integer(out(), section.fragments.address(frame.end) - address, is_eh_ ? 4 : 8);
    if (is_eh_) {
      put_uleb(out(), frame.exception_table ? size_of(frame.exception_table_encoding) : 0);
      if (frame.exception_table) put_pointer(frame.exception_table_encoding, {.symbol = frame.exception_table});
    }
    out().append(frame.encoded);
    section.cfi.write(out(), frame.first_step, frame.last_step, frame.start, section.fragments);
    // A gap before the next file's records would read as the end of the list.
    end_record(start, is_last || !is_eh_ ? 8 : 4);
  }

 private:
  struct Cie {
    const Frame* first_user;
    u32 offset;
  };

  Bytes& out() { return assembly_.bytes(); }
  u32 offset() { return assembly_.current().fragments.address(assembly_.current().here()); }

  void end_record(u32 start, u32 alignment) {
    out().resize(out().size() + align_up(offset(), alignment) - offset());
    end_length(out(), start);
  }

  void put_pointer(u8 encoding, const Value& value) {
    const u32 relocation = assembly_.machine.data_relocation(Modifier::None, size_of(encoding), encoding & kPcRelative);
    assembly_.add_fixup(assembly_.current().here(), relocation, value);
    put_integer(out(), 0, size_of(encoding));
  }

  u32 find_cie(const Frame& frame) {
    constexpr u32 kSearched = 16;
    for (u32 i = cies_.size(), searched = 0; i-- > 0 && searched < kSearched; ++searched) {
      const Frame& other = *cies_[i].first_user;
      if (other.personality == frame.personality && other.personality_encoding == frame.personality_encoding &&
          other.exception_table_encoding == frame.exception_table_encoding && other.is_simple == frame.is_simple &&
          other.is_signal_frame == frame.is_signal_frame && other.uses_b_key == frame.uses_b_key &&
          other.return_column == frame.return_column) {
        return cies_[i].offset;
      }
    }
    cies_.push_back({&frame, offset()});
    add_cie(frame);
    return cies_.back().offset;
  }

  void add_cie(const Frame& frame) {
    const u32 start = begin_length(out());
    put_integer(out(), is_eh_ ? 0 : ~0u, 4);
    out().push_back(1);  // the version
    const std::string augmentation = format("z{}{}R", frame.personality ? "P" : "", frame.exception_table ? "L" : "");
    put_string(out(),
               (is_eh_ ? augmentation : "") + (frame.uses_b_key ? "B" : "") + (frame.is_signal_frame ? "S" : ""));
    put_uleb(out(), 1);  // the code alignment
    put_sleb(out(), kDataAlignment);
    out().push_back(frame.return_column);
    if (is_eh_) {
      put_uleb(out(),
               (frame.personality ? 1 + size_of(frame.personality_encoding) : 0) + (frame.exception_table ? 2 : 1));
      if (frame.personality) {
        out().push_back(frame.personality_encoding);
        put_pointer(frame.personality_encoding, {.symbol = frame.personality});
      }
      if (frame.exception_table) out().push_back(frame.exception_table_encoding);
      out().push_back(kNear);
    }
    if (!frame.is_simple) {
      const Machine& machine = assembly_.machine;
      encode_cfi(out(), CfiOp::DefCfa, machine.stack_pointer_column, machine.initial_cfa_offset);
      if (machine.initial_cfa_offset != 0)
        encode_cfi(out(), CfiOp::Offset, machine.return_address_column, -machine.initial_cfa_offset);
    }
    end_record(start, is_eh_ ? 4 : 8);
  }

  Assembly& assembly_;
  const bool is_eh_;
  SmallVector<Cie> cies_;
};

}  // namespace

void write_frames(Assembly& assembly, u32 section_count, FrameFormat format) {
  u32 remaining = 0;
  for (u32 i = 0; i < section_count; ++i) remaining += assembly.section(SectionId(i)).frames.size();
  if (remaining == 0) return;
  FrameWriter writer(assembly, format);
  for (u32 i = 0; i < section_count; ++i) {
    for (const Frame& frame : assembly.section(SectionId(i)).frames) {
      assembly.location = frame.location;
      writer.add(SectionId(i), frame, --remaining == 0);
    }
  }
  assembly.location = 0;
}

}  // namespace quern::mc
