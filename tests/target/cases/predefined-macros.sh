# The predefined macros are gcc 12's, less those of features that Quern lacks.
absent='__DEC(32|64|128|_EVAL|IMAL_BID)|__SEG_|__HAVE_SPECULATION|__cpp_if_consteval|__cpp_multidimensional_subscript'
added='__quern__|__STDC_EMBED_'
as_ours='s/__STDC_VERSION__ 202000L/__STDC_VERSION__ 202311L/; s/__cpp_constexpr 202110L/__cpp_constexpr 202002L/'
[[ $(gcc -dumpfullversion) == 12.2.0 ]] || exit 0
while read -r options; do
  # C++ has no _Float32 and its kin.
  [[ $options == -xc++* ]] && only_in_c='|__FLT(32X?|64|128)_' || only_in_c=
  diff <(quern cc -dM -E $options /dev/null | grep -Ev "$added" | sort) \
    <(gcc -dM -E $options /dev/null | grep -Ev "$absent$only_in_c" | sed "$as_ours" | sort)
done <<'END'
-xc
-xc -std=c89
-xc -std=iso9899:199409
-xc -std=gnu99 -O2 -fPIC
-xc -std=c11 -fno-pie -ffreestanding
-xc -std=c2x -Os -funsigned-char -fshort-wchar -pthread -ffast-math
-xc -undef
-xc++
-xc++ -std=c++98
-xc++ -std=c++11 -fno-rtti -fno-exceptions
-xc++ -std=gnu++14
-xc++ -std=c++20
-xc++ -std=gnu++23
-xassembler-with-cpp
END

absent+='|__ARM_NEON|__ARM_FP16|__FP_FAST_FMA|__ARM_FEATURE_QRDMX|__FLT(32|64|128)'
for options in -xc '-xc++ -O2 -mbranch-protection=standard' '-xc -fsigned-char -march=armv8.1-a' '-xc -mcpu=cortex-a72+nocrypto'; do
  diff <(quern cc --target=aarch64-linux-gnu -dM -E $options /dev/null | grep -Ev "$added|$absent" | sort) \
    <(aarch64-linux-gnu-gcc -dM -E $options /dev/null | grep -Ev "$absent" | sort)
done
