#include "codegen/dwarf_section.h"

#include "base/format.h"

namespace quern::codegen {

void DwarfSection::put_address(const debug::CodeMap& code, debug::Point point, u32 addend) {
  if (code.labels.empty()) return put_symbol(code.start_symbol, code.offsets[point] + addend, kDwarfAddressSize);
  put_symbol(labels_.size(), addend, kDwarfAddressSize);
  fields_.back().is_label = true;
  labels_.push_back(code.labels[point]);
}

void DwarfSection::insert(u32 offset, u32 count) {
  bytes.extend(count);
  std::copy_backward(bytes.begin() + offset, bytes.end() - count, bytes.end());
  for (u32 index = fields_.size(); index > 0 && fields_[index - 1].offset >= offset; --index)
    fields_[index - 1].offset += count;
}

void DwarfSection::write(mc::Module& out, std::string_view name, u32 symbol) const {
  out.switch_to(out.section({name, SHT_PROGBITS, 0}));
  if (symbol != debug::kNoSymbol) out.define(mc::SymbolId(symbol));
  u32 done = 0;
  for (const Field& field : fields_) {
    if (field.offset > done) out.bytes({&bytes[done], field.offset - done});
    if (field.is_label) {
      out.assemble(format("\t.8byte\t{}+{}", labels_[field.symbol], field.addend), mc::AssemblyMessage::kNoOrigin);
    } else {
      out.address(mc::SymbolId(field.symbol), field.addend, field.width, field.modifier);
    }
    done = field.offset + field.width;
  }
  if (done < size()) out.bytes(std::span(bytes).subspan(done));
}

}  // namespace quern::codegen
