make -j"$JOBS" -C programs zstd HAVE_LZ4=0 HAVE_LZMA=0 HAVE_ZLIB=0 ZSTD_LEGACY_SUPPORT=0
programs/zstd --test tests/golden-decompression/*.zst
cat lib/*/*.c >text
for setting in --fast=2 -1 -7 -15 -19 '--long -T2'; do
  programs/zstd $setting <text | programs/zstd --decompress | cmp text -
done
