"""damage.py FILE SECTION PLACE VALUE: overwrites a field of a section's header, or 8 bytes at an offset in it."""

import struct
import sys
from pathlib import Path

FIELDS = {"type": (4, "<I"), "flags": (8, "<Q"), "offset": (24, "<Q"), "size": (32, "<Q"), "link": (40, "<I"),
          "info": (44, "<I"), "alignment": (48, "<Q"), "entry_size": (56, "<Q")}

path, section, place, value = sys.argv[1:]
file = bytearray(Path(path).read_bytes())
table, count, names = struct.unpack_from("<40xQ12xHH", file)
headers = range(table, table + 64 * count, 64)


def field(header: int, name: str) -> int:
    return int(struct.unpack_from(FIELDS[name][1], file, header + FIELDS[name][0])[0])


def name_of(header: int) -> str:
    return file[field(headers[names], "offset") + struct.unpack_from("<I", file, header)[0]:].split(b"\0")[0].decode()


header = next(header for header in headers if name_of(header) == section)
if place in FIELDS:
    struct.pack_into(FIELDS[place][1], file, header + FIELDS[place][0], int(value, 0))
else:
    struct.pack_into("<Q", file, field(header, "offset") + int(place, 0), int(value, 0))
Path(path).write_bytes(file)
