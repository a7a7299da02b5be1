#include "workbench/server.h"

#include <httplib.h>

#include <random>

#include "paddock/base/limits.h"
#include "paddock/io/hash.h"
#include "paddock/pipeline/batch.h"

namespace paddock::workbench {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
enum Status : std::uint16_t { kBadRequest = 400, kForbidden = 403, kLengthRequired = 411, kTooLarge = 413 };

std::string new_secret() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

/// By their hashes, so that the time taken says nothing of how much was right.
bool is_secret(std::string_view given, std::string_view secret) {
  return sha256_hex(text_bytes(given)) == sha256_hex(text_bytes(secret));
}

void send(Reply reply, httplib::Response& response) {
  if (!reply.redirect.empty()) return response.set_redirect(reply.redirect);
  // The library compresses plain content, which takes far longer than the loopback does. But only that is still sent
  // once the server is stopping.
  constexpr std::size_t kShort = 64;
  if (reply.body.size() < kShort) return response.set_content(std::string(as_text(reply.body)), reply.media_type);
  const auto body = std::make_shared<Bytes>(std::move(reply.body));
  response.set_content_provider(
      body->size(), reply.media_type, [body](std::size_t offset, std::size_t size, httplib::DataSink& sink) {
        const std::string_view part = as_text(*body).substr(std::min(offset, body->size()), size);
        return !part.empty() && sink.write(part.data(), part.size());
      });
}

void refuse(Status status, std::string_view cause, httplib::Response& response) {
  response.status = status;
  response.set_content(json_line({{"error", cause}}), "application/json");
}

/// The library's own would let another program listen on the same port.
void set_socket_options([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
#endif
}

}  // namespace

struct Server::State {
  std::string address_with(const std::string& key) const {
    return fmt::format("http://{}:{}/{}/", kLoopback, port, key);
  }

  /// A name that some site has pointed at the loopback is not ours, and nor is that site's page.
  bool comes_from_own_page(const httplib::Request& request) const {
    const std::string host = request.get_header_value("Host");
    const bool is_own_host = host == fmt::format("{}:{}", kLoopback, port) || host == fmt::format("localhost:{}", port);
    return is_own_host && (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
  }

  /// Before the body is read. If it returns false, it has answered.
  bool admits(const httplib::Request& request, httplib::Response& response) {
    const std::vector<std::string> parts = split(request.path, '/');
    const std::string key = parts.size() > 1 && parts[0].empty() ? parts[1] : "";
    const std::optional<double> length = parse_number(request.get_header_value("Content-Length"));
    const bool is_post = request.method == "POST";
    if (!comes_from_own_page(request)) {
      refuse(kForbidden, "only the workbench's own page may ask", response);
    } else if ((is_secret(key, ticket) && !is_ticket_used.exchange(true)) ||
               (is_secret(key, secret) && parts.size() == 2)) {
      response.set_redirect("/" + secret + "/");
    } else if (!is_secret(key, secret)) {
      refuse(kForbidden, "this address is wrong or old; open the one that `paddock open` has printed", response);
    } else if (!is_post && request.method != "GET") {
      refuse(kBadRequest, "only GET and POST are answered", response);
    } else if (is_post && (!(length >= 0.0) || request.has_header("Transfer-Encoding") ||
                           request.has_header("Content-Encoding"))) {
      refuse(kLengthRequired, "an upload must be plain, and say how long it is", response);
    } else if (length > static_cast<double>(limits::kDecodedBytes)) {
      refuse(kTooLarge, fmt::format("the file is past the limit of {} MiB", limits::kDecodedBytes >> 20), response);
    } else {
      return true;
    }
    return false;
  }

  void answer(const httplib::Request& request, httplib::Response& response) const {
    try {
      send(handler({request.method == "POST",
                    request.path.substr(secret.size() + 2),
                    {request.params.begin(), request.params.end()},
                    text_bytes(request.body)}),
           response);
    } catch (const std::exception& error) {
      refuse(kBadRequest, describe(error), response);
    }
  }

  Handler handler;
  httplib::Server http;
  int port = 0;
  std::string secret = new_secret(), ticket = new_secret();
  std::atomic<bool> is_ticket_used = false;
};

Server::Server(int port, Handler handler) : state_(std::make_unique<State>()) {
  using Outcome = httplib::Server::HandlerResponse;
  State& state = *state_;
  state.handler = std::move(handler);
  state.http.set_default_headers({{"Content-Security-Policy",
                                   "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src "
                                   "'self' data:; media-src 'self'; "
                                   "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
                                  {"X-Content-Type-Options", "nosniff"},
                                  {"Cross-Origin-Resource-Policy", "same-origin"},
                                  {"Referrer-Policy", "same-origin"},
                                  {"Cache-Control", "no-store"}});
  state.http.set_pre_routing_handler([&state](const httplib::Request& request, httplib::Response& response) {
    return state.admits(request, response) ? Outcome::Unhandled : Outcome::Handled;
  });
  state.http.Get(".*", std::bind_front(&State::answer, &state));
  state.http.Post(".*", httplib::Server::Handler(std::bind_front(&State::answer, &state)));
  // The unread body of a refused request must not be taken for the next one.
  state.http.set_keep_alive_max_count(1);
  state.http.set_payload_max_length(limits::kDecodedBytes);
  state.http.set_tcp_nodelay(true);
  state.http.set_socket_options(set_socket_options);
  if (port == 0) {
    state.port = state.http.bind_to_any_port(kLoopback);
  } else if (state.http.bind_to_port(kLoopback, port)) {
    state.port = port;
  }
  if (state.port <= 0)
    throw Error(fmt::format("port {} is taken or not allowed; leave --port out, or give another", port));
}

Server::~Server() = default;

std::string Server::address() const { return state_->address_with(state_->secret); }
std::string Server::one_time_address() const { return state_->address_with(state_->ticket); }

void Server::run() {
  if (!state_->http.listen_after_bind()) throw Error("the workbench can no longer listen");
}

void Server::stop() { state_->http.stop(); }

}  // namespace paddock::workbench
