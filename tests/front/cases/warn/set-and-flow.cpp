// OPTIONS: -Wall -Wextra
struct Log {
  [[gnu::format(printf, 2, 3)]] void say(const char* format, ...);
  [[gnu::format(printf, 1, 2)]] static void shout(const char* format, ...);
};
struct Proxy {
  void operator=(int);
};

int use(Log& log, int& out, int n) {
  log.say("%d", 1);
  log.say("%s", 1);     // warning: '%s' takes
  Log::shout("%d %d", 1);  // warning: has no argument
  int captured, spare;  // warning: 'spare' is set but never read
  Proxy proxy;
  captured = 1;
  spare = 2;
  proxy = 3;
  out = 4;
  switch (n) {
  case 0: ++out; [[fallthrough]];
  case 1: ++out;
  case 2: ++out;  // warning: falls through
  }
  [[maybe_unused]] excused:
  return [&] { return captured; }();
}
