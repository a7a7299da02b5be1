#pragma once

#include <httplib.h>

#include "paddock/text/uri.h"
#include "support/support.h"
#include "workbench/workbench.h"

namespace paddock::test {

/// A workbench on a thread of its own, with the demo game open.
class RunningWorkbench : public ::testing::Test {
 protected:
  static constexpr const char* kTexture = "Data/theme_/meadow/texture/나무다리.tga";

  void SetUp() override {
    client.set_url_encode(false);
    client.set_read_timeout(std::chrono::minutes(2));
    ASSERT_EQ(post("open", {{"path", game}}), Json::object());
  }
  void TearDown() override { bench.server().stop(); }

  std::string target(const std::string& path, const httplib::Params& fields = {}) const {
    std::string text = top + path + "?";
    for (const auto& [name, value] : fields) text += fmt::format("{}={}&", name, uri_of(value));
    return text;
  }
  /// Status 0 if there is no answer.
  static httplib::Response answer_to(const httplib::Result& result) {
    httplib::Response none;
    none.status = 0;
    return result ? *result : none;
  }
  httplib::Response fetch(const std::string& path, const httplib::Params& fields = {}) {
    return answer_to(client.Get(target(path, fields)));
  }
  Json get(const std::string& path, const httplib::Params& fields = {}) {
    return Json::parse(fetch(path, fields).body);
  }
  Json post(const std::string& path, const httplib::Params& fields = {}, std::string_view body = {}) {
    return Json::parse(
        answer_to(client.Post(target(path, fields), std::string(body), "application/octet-stream")).body);
  }
  static std::string error_in(const Json& answer) { return answer.value("error", ""); }

  /// Its state at the end, or the refusal.
  Json run_job(const Json& asked) {
    Json job = post("start", {}, asked.dump());
    while (job.empty() || job.value("is_running", false)) job = get("state")["job"];
    return job;
  }

  TempDir dir;
  fs::path game = dir.put_demo_game();
  workbench::Workbench bench{dir / "data", 0};
  std::string address = bench.server().address();
  std::string top = address.substr(address.find('/', std::strlen("http://")));
  std::string origin = address.substr(0, address.size() - top.size());
  httplib::Client client{origin};
  std::jthread serving{[this] { bench.server().run(); }};
};

}  // namespace paddock::test
