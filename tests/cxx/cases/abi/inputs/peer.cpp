#include "peer.h"

Root* Root::self() { return this; }
Root::~Root() {}
Middle* Middle::self() { return this; }

thread_local std::string peer_name = "peer";

int peer_count() { return ++counter + ++thread_counter + count_in_lambda(); }

Pinned add(Empty, Mixed mixed, Pinned pinned, int Root::*field, Root* (Root::*method)()) {
  Middle object;
  return int(mixed.real) + mixed.whole + pinned.value + (object.*method)()->*field;
}

void call_and_fail(void (*callback)(), bool& unwound) {
  struct Guard {
    ~Guard() { flag = true; }
    bool& flag;
  } guard{unwound};
  callback();
  throw Failure();
}
