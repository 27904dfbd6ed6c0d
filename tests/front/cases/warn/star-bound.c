void declared(int cells[*]);
void defined(int cells[*]) {}  // error: [*]
