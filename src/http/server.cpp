// The one file that includes Boost.Beast, which is slow to compile.
#include "http/server.hpp"

#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <csignal>
#include <limits>
#include <set>
#include <sstream>
#include <system_error>
#include <tuple>

#include "http/job.hpp"
#include "http/target.hpp"

namespace errkb::http {
namespace {

namespace asio = boost::asio;
namespace wire = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Parser = wire::request_parser<wire::buffer_body>;
using namespace std::chrono_literals;

constexpr std::size_t buffer_bytes = std::size_t{32} * 1024;
/// Beyond one for each request: those that are idle, being refused or asking for /healthz.
constexpr std::size_t spare_connections = 384;
constexpr auto linger_time = 5s;
constexpr auto idle_time_when_stopping = 250ms;
constexpr auto pause_in_accepting = 20ms;

class Connection;

/// What the connections share. The order lets each outlive what refers to it.
struct Hub {
  explicit Hub(Service& served) : service(&served), capacity(limits()), workers(limits().threads) {}

  [[nodiscard]] const Limits& limits() const { return service->settings().limits; }
  [[nodiscard]] bool is_full() const {
    return connections.size() >= limits().requests + spare_connections;
  }

  Service* service;
  Capacity capacity;
  std::set<Connection*> connections;
  bool is_stopping = false;
  asio::io_context sockets{1};
  asio::thread_pool workers;
};

template <class Text>
std::string text_of(const Text& text) {
  return {text.data(), text.size()};
}

std::string serialized(const Response& response, bool keep_alive, bool with_body) {
  wire::response<wire::string_body> message;
  message.result(response.status);
  message.set(wire::field::content_type, response.type);
  message.set(wire::field::cache_control, "no-store");
  message.set("X-Content-Type-Options", "nosniff");
  message.set("Referrer-Policy", "no-referrer");
  message.set("Content-Security-Policy", "default-src 'none'");
  for (const auto& [name, value] : response.fields) message.set(name, value);
  message.content_length(response.body.size());
  message.keep_alive(keep_alive);
  std::ostringstream bytes;
  bytes << message.base();
  if (with_body) bytes << response.body;
  return std::move(bytes).str();
}

/// Lives as long as a read, a write or a timer refers to it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Hub& hub, tcp::socket socket)
      : hub_(&hub), socket_(std::move(socket)), timer_(hub.sockets) {
    hub_->connections.insert(this);
    error_code ignored;
    std::ignore = socket_.set_option(tcp::no_delay(true), ignored);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { hub_->connections.erase(this); }

  void await_request() {
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(Limits::head_bytes);
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max());  // The job has the limit.
    head_bytes_ = 0;
    language_ = hub_->service->settings().language;
    enter(Phase::idle, hub_->limits().time);
    buffer_.size() == 0 ? read() : parse();
  }

  /// The server is stopping. A request that is just arriving still gets its answer.
  void hurry() {
    if (phase_ == Phase::idle) enter(Phase::idle, idle_time_when_stopping);
  }

 private:
  enum class Phase : std::uint8_t { idle, head, body, work, answer, linger, closed };

  /// Each phase has a time limit of its own.
  void enter(Phase phase, Clock::duration limit) {
    phase_ = phase;
    timer_.expires_after(limit);
    timer_.async_wait([self = shared_from_this(), turn = ++turn_](error_code error) {
      if (!error && turn == self->turn_) self->on_late();
    });
  }

  void on_late() {
    if (phase_ == Phase::head || phase_ == Phase::body) {
      refuse(Refusal::slow_request(hub_->limits()));
    } else if (phase_ == Phase::work) {
      refuse(Refusal::out_of_time(hub_->limits()));
    } else {
      close();
    }
  }

  void close() {
    phase_ = Phase::closed;
    ++turn_;
    timer_.cancel();
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

  void read() {
    if (std::exchange(is_reading_, true)) return;
    socket_.async_read_some(buffer_.prepare(buffer_bytes - buffer_.size()),
                            [self = shared_from_this()](error_code error, std::size_t count) {
                              self->is_reading_ = false;
                              self->buffer_.commit(count);
                              self->on_read(error);
                            });
  }

  void on_read(error_code error) {
    if (phase_ == Phase::answer || phase_ == Phase::closed) return;
    if (error == asio::error::eof && (phase_ == Phase::head || phase_ == Phase::body)) {
      refuse(Refusal::malformed(error_code(wire::error::partial_message).message()));
    } else if (error) {
      close();
    } else if (phase_ == Phase::linger) {
      discard();
    } else {
      parse();
    }
  }

  void parse() {
    if (phase_ == Phase::idle) enter(Phase::head, hub_->limits().time);
    try {
      if (phase_ == Phase::head && parse_head()) admit();
      if (phase_ == Phase::body && parse_body()) work();
      if (phase_ == Phase::head || phase_ == Phase::body) read();
    } catch (const Refusal& refusal) {
      refuse(refusal);
    }
  }

  /// Gives the parser what has come, and says how much it took.
  std::size_t put() {
    error_code error;
    const std::size_t count = buffer_.size() == 0 ? 0 : parser_->put(buffer_.data(), error);
    buffer_.consume(count);
    // A full buffer that the parser cannot use is an endless chunk header or trailer.
    if (error == wire::error::header_limit || buffer_.size() == buffer_bytes) {
      throw Refusal::large_head();
    }
    if (error && error != wire::error::need_more) throw Refusal::malformed(error.message());
    return count;
  }

  bool parse_head() {
    head_bytes_ += put();
    if (head_bytes_ > Limits::head_bytes) throw Refusal::large_head();
    return parser_->is_header_done();
  }

  bool parse_body() {
    std::array<char, buffer_bytes> room;  // NOLINT(*-member-init)
    auto& body = parser_->get().body();
    while (!parser_->is_done()) {
      body.data = room.data();
      body.size = room.size();
      const std::size_t count = put();
      if (auto refusal = job_->receive({room.data(), room.size() - body.size})) {
        throw std::move(*refusal);
      }
      if (count == 0) break;
    }
    return parser_->is_done();
  }

  void admit() {
    const auto& request = parser_->get();
    Head head{text_of(request.method_string()), text_of(request.target()), {}};
    for (const auto& field : request) {
      head.fields.emplace_back(lower_case(text_of(field.name_string())), text_of(field.value()));
    }
    language_ = language_of(head, language_);
    if (const std::string coding = lower_case(head.field("transfer-encoding"));
        !coding.empty() && coding != "chunked") {
      is_lost_ = true;
      throw Refusal::malformed("Transfer-Encoding: " + coding);
    }
    Service::Plan plan = hub_->service->plan(head, language_);
    if (const auto* ready = std::get_if<Response>(&plan)) {
      answer(*ready);
      return;
    }
    if (parser_->content_length().value_or(0) > hub_->limits().body_bytes) {
      throw Refusal::large_body(hub_->limits());
    }
    job_ = std::make_shared<Job>(std::get<Work>(std::move(plan)), hub_->service->settings(),
                                 hub_->capacity);
    enter(Phase::body, hub_->limits().time);
    if (request.version() > 10 && lower_case(head.field("expect")) == "100-continue") invite_body();
  }

  /// A client that has no room for these few bytes will send its body without them.
  void invite_body() {
    constexpr std::string_view invitation = "HTTP/1.1 100 Continue\r\n\r\n";
    error_code error;
    std::ignore = socket_.non_blocking(true, error);
    const std::size_t count = socket_.write_some(asio::buffer(invitation), error);
    if (count != 0 && count != invitation.size()) close();
  }

  /// The worker holds no connection, so that they are made and destroyed on one thread.
  void work() {
    enter(Phase::work, hub_->limits().time);
    asio::post(hub_->workers, [job = std::move(job_), deadline = timer_.expiry(), hub = hub_,
                               language = language_, connection = weak_from_this(), turn = turn_] {
      asio::post(hub->sockets, [connection, turn, response = job->run(deadline, language)] {
        const auto self = connection.lock();
        if (self && self->turn_ == turn) self->answer(response);
      });
    });
  }

  void refuse(const Refusal& refusal) { answer(refusal.in(language_)); }

  void answer(const Response& response) {
    job_.reset();
    const auto& request = parser_->get();
    const bool keep_alive = parser_->is_done() && !is_lost_ && request.version() > 10 &&
                            head_bytes_ <= Limits::head_bytes && parser_->keep_alive() &&
                            !hub_->is_stopping && !hub_->is_full();
    output_ = serialized(response, keep_alive, request.method() != wire::verb::head);
    enter(Phase::answer, hub_->limits().time);
    asio::async_write(socket_, asio::buffer(output_),
                      [self = shared_from_this(), keep_alive](error_code error, std::size_t) {
                        self->on_written(error, keep_alive);
                      });
  }

  void on_written(error_code error, bool keep_alive) {
    std::string().swap(output_);
    if (error || phase_ == Phase::closed) {
      close();
    } else if (keep_alive) {
      await_request();
      if (hub_->is_stopping) hurry();
    } else {
      // Closing with bytes unread would reset the connection, and the client might lose the answer.
      const bool has_all = parser_->is_done() && !is_lost_;
      std::ignore = socket_.shutdown(tcp::socket::shutdown_send, error);
      enter(Phase::linger, has_all ? Clock::duration(idle_time_when_stopping) : linger_time);
      discard();
    }
  }

  void discard() {
    if (!is_reading_) buffer_.clear();
    read();
  }

  Hub* hub_;
  tcp::socket socket_;
  asio::steady_timer timer_;
  boost::beast::flat_buffer buffer_{buffer_bytes};
  std::unique_ptr<Parser> parser_;
  std::shared_ptr<Job> job_;
  std::string language_;
  std::string output_;
  std::size_t head_bytes_ = 0;
  std::uint64_t turn_ = 0;  ///< Counts phases, so that what belongs to an earlier one is dropped.
  Phase phase_ = Phase::idle;
  bool is_reading_ = false;
  bool is_lost_ = false;  ///< Where the next request would begin is not known.
};

class Listener {
 public:
  Listener(Hub& hub, const tcp::endpoint& place)
      : hub_(&hub),
        acceptor_(hub.sockets, place),
        pause_(hub.sockets),
        signals_(hub.sockets, SIGTERM, SIGINT) {
    acceptor_.non_blocking(true);
    signals_.async_wait([this](error_code /*error*/, int /*signal*/) { stop(); });
    await_clients();
  }

  [[nodiscard]] std::uint16_t port() const { return acceptor_.local_endpoint().port(); }

 private:
  /// Says whether it took all that wait. The others stay in the kernel's queue.
  bool accept_waiting() {
    error_code error;
    while (!error && !hub_->is_full()) {
      tcp::socket socket = acceptor_.accept(error);
      if (!error) std::make_shared<Connection>(*hub_, std::move(socket))->await_request();
    }
    return error == asio::error::would_block;
  }

  void await_clients() {
    if (hub_->is_stopping) return;
    const auto again = [this](error_code /*error*/) { await_clients(); };
    if (accept_waiting()) {
      acceptor_.async_wait(tcp::acceptor::wait_read, again);
    } else {
      pause_.expires_after(pause_in_accepting);
      pause_.async_wait(again);
    }
  }

  void stop() {
    signals_.clear();  // A second signal ends the program at once.
    accept_waiting();
    acceptor_.close();
    hub_->is_stopping = true;
    for (Connection* connection : hub_->connections) connection->hurry();
  }

  Hub* hub_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  asio::signal_set signals_;
};

}  // namespace

bool is_ip_address(const std::string& text) {
  error_code error;
  asio::ip::make_address(text, error);
  return !error;
}

void serve(Service& service, const std::string& address, std::uint16_t port,
           const std::function<void(std::uint16_t)>& on_listening) {
  Hub hub(service);
  std::optional<Listener> listener;
  try {
    listener.emplace(hub, tcp::endpoint(asio::ip::make_address(address), port));
  } catch (const boost::system::system_error& failure) {
    throw std::system_error(failure.code().value(), std::generic_category());
  }
  on_listening(listener->port());
  hub.sockets.run();
}

}  // namespace errkb::http
