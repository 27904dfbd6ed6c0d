// Boost.Asio without a network: timers, a strand, a thread pool and coroutines over a pair of local sockets.
#include <utility>  // Asio uses std::exchange without it.
// It must come first.
#include <boost/asio.hpp>
#include <iostream>

namespace asio = boost::asio;
using Socket = asio::local::stream_protocol::socket;

#ifdef BOOST_ASIO_HAS_CO_AWAIT
asio::awaitable<std::string> read_line(Socket& socket) {
  std::string line;
  co_await asio::async_read_until(socket, asio::dynamic_buffer(line), '\n', asio::use_awaitable);
  co_return line;
}

asio::awaitable<void> converse(Socket& left, Socket& right) {
  for (int round = 0; round < 3; ++round) {
    const std::string line = "round " + std::to_string(round) + '\n';
    co_await asio::async_write(left, asio::buffer(line), asio::use_awaitable);
    std::cout << co_await read_line(right);
  }
}
#endif

int main() {
  asio::io_context context;
  asio::steady_timer timer(context, std::chrono::hours(1));
  timer.async_wait([](const boost::system::error_code& error) { std::cout << error.message() << '\n'; });
  asio::post(context, [&] { timer.cancel(); });
  context.run();

  Socket left(context), right(context);
  asio::local::connect_pair(left, right);
#ifdef BOOST_ASIO_HAS_CO_AWAIT
  asio::co_spawn(context, converse(left, right), asio::detached);
#endif
  context.restart();
  context.run();

  asio::thread_pool pool(2);
  const auto strand = asio::make_strand(pool.get_executor());
  int sum = 0;
  for (int term = 1; term <= 100; ++term) asio::post(strand, [&sum, term] { sum += term; });
  pool.join();
  std::cout << sum << '\n';
}
