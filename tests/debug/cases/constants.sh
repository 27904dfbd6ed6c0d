# Named constants can be printed although the code has only their values.
source "$CASES/inputs/gdb.bash"
cat >program.cpp <<'END'
constexpr int kOffset = -5;
const unsigned char kMask = 200;
enum { kRows = 3 };
namespace geometry {
constexpr double kHalf = 0.5;
constexpr float kLoss = -1.25f;
enum class Side { Left = -1, Right = 1 };
constexpr Side kFirst = Side::Left;
struct Grid {
  static constexpr long kCells = 1L << 40;
  static const int kStep = 7;
  enum { kDepth = 9 };
  int used;
};
}  // namespace geometry
int main() {
  using namespace geometry;
  Grid grid{kOffset + kMask + kRows + Grid::kStep + Grid::kDepth + int(kFirst)};
  return grid.used * kHalf * kLoss > Grid::kCells;
}
END
cat >program.c <<'END'
enum { kRows = 3, kColumns };
int main(void) { return kRows - 3; }
END
for level in -O0 -O2; do
  quern c++ -g $level program.cpp -o program
  verify program
  debug 'break main' run 'print kOffset' 'print kMask + 0' 'print/d kRows' 'print geometry::kHalf' 'print geometry::kLoss' \
    'print geometry::kFirst' 'print geometry::Grid::kCells' 'print geometry::Grid::kStep' 'print/d geometry::Grid::kDepth'
  shows '$1 = -5' '$2 = 200' '$3 = 3' '$4 = 0.5' '$5 = -1.25' '$6 = geometry::Side::Left' '$7 = 1099511627776' '$8 = 7' \
    '$9 = 9'
done
quern cc -g program.c -o program
debug 'print/d kColumns'
shows '$1 = 4'
