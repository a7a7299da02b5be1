#include <random>

#include "paddock/images/codecs.h"
#include "workbench/running_workbench.h"

namespace paddock::test {
namespace {

using WorkbenchGuard = RunningWorkbench;

TEST_F(WorkbenchGuard, ListensOnlyOnTheLoopbackAndKeepsItsPort) {
  const int port = std::stoi(origin.substr(origin.rfind(':') + 1));
  constexpr std::string_view kListening = "0A";
  EXPECT_THAT(run({"cat", "/proc/net/tcp"}).out,
              HasSubstr(fmt::format("0100007F:{:04X} 00000000:0000 {}", port, kListening)));
  EXPECT_THAT(error_of([&] { workbench::Workbench(dir / "other", port); }), HasSubstr("is taken"));
}

TEST_F(WorkbenchGuard, NeedsItsSecretItsHostAndItsOrigin) {
  EXPECT_EQ(fetch("state").status, 200);
  for (const std::string& path :
       {std::string("/"), std::string("/state"), "/0" + top.substr(1) + "state", top.substr(0, 20) + "/state"})
    EXPECT_EQ(answer_to(client.Get(path)).status, 403) << path;
  for (const auto& [name, value] :
       httplib::Headers{{"Host", "site.example"}, {"Origin", "http://site.example"}, {"Origin", "null"}}) {
    EXPECT_EQ(answer_to(client.Get(target("state"), httplib::Headers{{name, value}})).status, 403) << value;
    EXPECT_EQ(answer_to(client.Post(target("quit"), {{name, value}}, "", "text/plain")).status, 403) << value;
  }
  EXPECT_EQ(answer_to(client.Get(target("state"), httplib::Headers{{"Origin", origin}})).status, 200);
  EXPECT_THAT(error_in(get("quit")), HasSubstr("no such page"));

  const std::string ticket = bench.server().one_time_address().substr(origin.size());
  EXPECT_EQ(answer_to(client.Get(ticket)).get_header_value("Location"), top);
  EXPECT_EQ(answer_to(client.Get(ticket)).status, 403);
}

TEST_F(WorkbenchGuard, ReadsOnlyWhatIsOpen) {
  const std::string outside = dir.put("private.txt", "private");
  for (const std::string& path : {outside, std::string("../private.txt"), std::string("Data/../../private.txt")}) {
    for (const char* question : {"entry", "picture", "sound", "users"})
      EXPECT_THAT(error_in(get(question, {{"path", path}})), HasSubstr("no such entry"));
    EXPECT_THAT(error_in(get("scenes/" + path)), HasSubstr("no such page"));
  }
  EXPECT_THAT(fetch("disk", {{"path", dir.path()}}).body, Not(HasSubstr("private")));
}

TEST_F(WorkbenchGuard, NeverWritesToTheGame) {
  const auto before = hashes_under(game);
  fs::create_directory_symlink(game, dir / "link");
  for (const fs::path& folder : {game, game / "Data/new", dir / "link/new", dir.path()}) {
    EXPECT_THAT(error_in(post("choose-mod", {{"path", folder}})), HasSubstr("never written to")) << folder;
    EXPECT_THAT(error_in(run_job({{"kind", "extract"}, {"folder", folder}})), HasSubstr("never written to")) << folder;
  }
  const Bytes picture = encode_png(Pixels(4, 4));
  const auto replace = [&] {
    return error_in(post("replace", {{"path", kTexture}, {"name", "a.png"}}, as_text(picture)));
  };
  EXPECT_THAT(replace(), HasSubstr("choose a folder for the mod first"));
  post("choose-mod", {{"path", dir / "mod"}});
  fs::create_directory_symlink(game / "Data", dir / "mod/Data");
  EXPECT_THAT(replace(), HasSubstr("a link leads out"));
  EXPECT_THAT(error_in(post("undo", {{"file", "../game/Data/aaa.pk"}})), HasSubstr("no such file"));
  EXPECT_EQ(hashes_under(game), before);
}

TEST_F(WorkbenchGuard, AGamesFilesAreNeverServedAsPagesOrScripts) {
  dir.put("game/<img src=x>.html", "<script>alert(1)</script>");
  post("open", {{"path", game}});
  const httplib::Response entry = fetch("entry", {{"path", "<img src=x>.html"}});
  EXPECT_EQ(Json::parse(entry.body)["text"], "<script>alert(1)</script>");
  EXPECT_EQ(entry.get_header_value("Content-Type"), "application/json");
  EXPECT_EQ(entry.get_header_value("X-Content-Type-Options"), "nosniff");
  for (const char* question : {"picture", "sound"})
    EXPECT_EQ(fetch(question, {{"path", "<img src=x>.html"}}).status, 400);
  EXPECT_THAT(fetch("").get_header_value("Content-Security-Policy"), HasSubstr("script-src 'self';"));
}

TEST_F(WorkbenchGuard, AnUploadIsRefusedBeforeItIsRead) {
  const auto status_with = [&](const std::string& name, const std::string& value) {
    return answer_to(client.Post(target("replace"), {{name, value}}, "", "text/plain")).status;
  };
  EXPECT_EQ(status_with("Content-Length", "268435457"), 413);
  EXPECT_EQ(status_with("Transfer-Encoding", "chunked"), 411);
  EXPECT_EQ(status_with("Content-Encoding", "gzip"), 411);
}

TEST_F(WorkbenchGuard, ChangedRequestsAndSettingsAreAnsweredOrRefused) {
  std::mt19937 random(26);
  const auto changed = [&](std::string text) {
    for (int edit = 0; edit < 2; ++edit) text[random() % text.size()] = "{}[]\",:0a\\ \xFF"[random() % 12];
    return text;
  };
  const std::string settings = read_text(kTestData / "golden/workbench-v1.json");
  int refused = 0;
  for (int round = 0; round < 100; ++round) {
    refused +=
        post("add-rule", {}, changed(R"({"match": {"material": "fence"}, "set": {"solid": false}})")).contains("error")
            ? 1
            : 0;
    dir.put("data/workbench.json", changed(settings));
    EXPECT_EQ(get("state")["game"], game.string());
  }
  EXPECT_GT(refused, 0);
  EXPECT_THAT(error_in(post("start", {}, std::string(100'000, '['))), HasSubstr("nested too deeply"));
}

}  // namespace
}  // namespace paddock::test
