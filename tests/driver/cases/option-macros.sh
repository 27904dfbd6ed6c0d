# Options that a program can observe, and which of two wins.
source "$ROOT/tests/support/script.sh"

macros() { quern cpp -dM "$@" </dev/null; }
macros -O2 -O0 | lacks __OPTIMIZE__
macros -Os | has __OPTIMIZE_SIZE__
macros -Ofast | has __FAST_MATH__
macros -fno-fast-math -Ofast | lacks __FAST_MATH__
macros | has '__PIE__ 2'
macros -fPIC -fno-pie | has '__PIC__ 2'
macros -fpic | lacks __PIE__
macros -fno-pie | lacks '__PI[CE]__'
macros -pthread | has _REENTRANT
macros -fstack-protector-strong | has __SSP_STRONG__
macros -fcf-protection | has '__CET__ 3'
macros -funsigned-char | has __CHAR_UNSIGNED__
macros -DA=1 -UA -Wp,-DB=2 | grep -E ' [AB] ' | diff - <(echo '#define B 2')
echo '??=' | quern cpp -w -P -trigraphs -std=gnu11 | lacks '\?'

# The extensions that each choice implies are the ones that gcc gives it.
extensions() { grep -oE '__(S?SSE[0-9_]*[0-9]|AVX2?|AVX512(F|BW|VBMI2?|VNNI)|VAES|CLWB|PRFCHW|FMA|BMI2?|POPCNT|LZCNT|AES|PCLMUL)__' | sort; }
for choice in -msse4 -mavx2 '-mavx2 -mno-sse4.1' '-mno-avx -march=haswell' -march=x86-64-v{2,3,4} -march=skylake \
  -march={znver2,icelake-client,goldmont,bdver2} -march=native; do
  diff <(macros $choice | extensions) <(gcc -dM -E $choice - </dev/null | extensions)
done
