// An array's temporaries are kept alive one by one, so their number is bounded.
struct Holder {
  const int& held = 1;
};
struct Many {
  Holder all[5000]{};
};

void use() {
  [[maybe_unused]] Holder flat[5000]{};             // error: keeping a temporary alive
  [[maybe_unused]] Holder cube[100][100][100]{};  // error: keeping a temporary alive
  [[maybe_unused]] Many inside[2]{};                // error: keeping a temporary alive
}
