"""Seeded generators of programs, for what Csmith does not write. tools/campaign compares their output with gcc's."""
