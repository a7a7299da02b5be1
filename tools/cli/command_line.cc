#include "cli/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>

#include "cli/commands.h"
#include "cli/console.h"
#include "paddock/classify/rules.h"
#include "paddock/io/code_page.h"
#include "paddock/pipeline/batch.h"
#include "system/process.h"

namespace paddock {
namespace {

constexpr const char* kRulesHelp =
    R"(To make a rules file of your own, save this as my-rules.json and pass --rules my-rules.json.
Its rules go in front of the built-in ones:

  {
    "version": 1,
    "rules": [
      { "name": "pond", "match": { "material": "pond*" }, "set": { "class": "water", "solid": false } }
    ]
  }

docs/rules.md has every key.)";

ExitStatus run_rules(const Options& options) {
  print(options.input.rules.empty() ? join(builtin_rule_names(), "\n") + "\n"
                                    : builtin_rules_text(options.input.rules));
  return kDone;
}

Rgba parse_colour(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  std::uint32_t rgb = 0;
  if (text.size() != 6 || std::from_chars(text.data(), text.data() + 6, rgb, 16).ptr != text.data() + 6) {
    throw CLI::ValidationError("--paint", "expected six hexadecimal digits, such as 2266ff");
  }
  return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8), static_cast<std::uint8_t>(rgb),
          255};
}

/// CLI11 takes "[2004] Kart [KR]" for a list, and a few other words for its own marks. A zero at the end, which no real
/// argument can have, gets them past it.
void guard(std::string& argument) {
  if ((argument.starts_with('[') && argument.ends_with(']')) || argument == "{}" || argument == "%%" ||
      argument == "++")
    argument += '\0';
}

std::string without_guard(std::string value) {
  std::erase(value, '\0');
  return value;
}

/// Every reading command takes the same flags, so that a script can pass them to all.
std::vector<std::string> flags_without_effect(const std::string& command, const Options& options) {
  if (command == "ls" || command == "extract") {
    std::vector<std::string> flags{"--rules", "--scale", "--textures", "--paint", "--placement", "--route"};
    flags.emplace_back(options.scenes ? "--nested" : "--merge");
    if (!options.scenes) flags.insert(flags.end(), {"--all", "--region"});
    return flags;
  }
  if (command == "census") return {"--paint", "--route"};
  if (command == "info" || command == "check") return {"--paint"};
  if (options.packing.form.collision_only) return {"--paint", "--max-texture"};
  if (options.exporting.split) return {"--route"};
  return {};
}

/// Defines the commands and their flags.
class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "paddock " PADDOCK_VERSION);
    app_.require_subcommand(1);
    app_.allow_windows_style_options(false);
    app_.footer(
        "INPUT is a game's folder, an archive, a loose file or a pack. `paddock COMMAND --help` lists its flags.");

    add_open();
    CLI::App& ls = reading("ls", "List the entries of an input, or its scenes", run_list);
    ls.add_flag("--scenes", options_.scenes, "List scenes instead of entries");
    nested(ls);
    reading("info", "Say what an input is: format, counts, bounds, course, kart parameters", run_info);

    CLI::App& extract = reading("extract", "Write entries byte for byte", run_extract);
    writing(extract, "DIR", "The folder to write to");
    extract.add_flag("--convert", options_.extracting.convert,
                     "Write PNG, XML and WAV instead, where that is possible");
    nested(extract);

    CLI::App& census = reading("census", "Count faces and area by material, class and collision tag", run_census);
    census.add_flag("--csv", options_.csv, "Print CSV")->excludes("--json");
    census.add_flag("--by-scene", options_.by_scene, "Set the scenes side by side");

    CLI::App& exporting = reading("export", "Write each scene as glTF, with collision and course", run_export);
    writing(exporting, "DIR", "The folder to write to");
    exporting.add_flag("--gltf", options_.exporting.separate_files,
                       "Write .gltf with separate buffers and images, not .glb");
    exporting.add_flag("--split", options_.exporting.split, "Write a file for each top-level object of a scene");
    choice(exporting, "--collision", options_.exporting.collision, {"omi", "visible", "godot", "none", "editable"},
           "omi (default): physics shapes; visible: coloured meshes; godot: -colonly meshes; editable: for Blender, "
           "and back");

    CLI::App& report = reading("report", "Write a site with a 3D view, maps and the census of each scene", run_report);
    writing(report, "DIR", "The folder to write to");
    report.add_flag("--no-3d", options_.without_3d, "Leave out the 3D views, for a small site");
    CLI::App& check = reading("check", "Verify every checksum, decode every entry, and audit each track", run_check);
    check.add_flag("--drive", options_.checking.drive,
                   "Let the autopilot drive a lap of each track, with its game's physics");
    check
        .add_flag("--strict", options_.strict,
                  "Fail on any finding, not only on damage; with --strict=warnings, on any warning")
        ->transform(CLI::IsMember({"warnings", "true", "false"}, CLI::ignore_case).description(""));

    add_repack();
    add_mod();
    add_diff();

    CLI::App& pack = reading("pack", "Write the scenes as one pack for the runtime", run_pack);
    writing(pack, "FILE.pdk", "The pack to write");
    pack.add_flag("--compress", options_.packing.form.compress, "The small form, which is inflated a scene at a time");
    pack.add_flag("--collision-only", options_.packing.form.collision_only,
                  "Leave out what is only drawn: for a game server");
    pack.add_flag("--sounds", options_.packing.sounds, "Add the sounds and music that the scenes use");
    pack.add_option("--original", options_.input.original,
                    "Give an edited glTF what its editor has dropped, from this game")
        ->type_name("INPUT");
    pack.add_option("--max-texture", options_.packing.form.max_texture,
                    "Shrink images to at most this many pixels a side")
        ->check(CLI::Range(1, 16384).description(""))
        ->type_name("N");
    repeatable(pack, "--add", "GLOB", options_.packing.add,
               "Also put in the entries that match, under their `ls` paths");

    CLI::App& embed = command("embed", "Write source files that link a pack into a program", run_embed);
    embed.add_option("FILE.pdk", options_.input.paths, "The pack")->required()->type_name("");
    writing(embed, "DIR", "The folder to write to");
    choice(embed, "--as", options_.embedding.form, {"incbin", "c", "rc"},
           "incbin (default): for GCC and Clang; c: any C99 compiler; rc: a Windows resource");
    embed
        .add_option("--name", options_.embedding.symbol,
                    "Gives NAME.h, NAME_data() and NAME_size() (default: from the pack's name)")
        ->check([](const std::string& name) {
          if (symbol_for(name) == name) return std::string();
          return fmt::format("{}; try {}",
                             is_valid_symbol(name) ? "its header would hide another of that name"
                                                   : "not a C name of up to 44 characters that starts with a letter",
                             symbol_for(name));
        })
        ->type_name("SYMBOL");
    embed.add_flag("--json", options_.print.json, "Print JSON");
    embed.add_flag("-q,--quiet", options_.print.quiet, "Print only errors");

    CLI::App& rules = command("rules", "Print a built-in rule set, or list them", run_rules);
    rules.add_option("NAME", options_.input.rules, join(builtin_rule_names(), ", "));
    rules.footer(kRulesHelp);

    CLI::App& demo =
        command("demo", "Write a small original game in the real formats, and run the pipeline on it", run_demo);
    writing(demo, "DIR", "The folder to write to (default: paddock-demo)")->required(false);
    running(demo);

    for (CLI::App* added : app_.get_subcommands({})) {
      for (CLI::Option* option : added->get_options()) {
        if (option->get_expected_min() > 0) option->transform(without_guard);
      }
    }
  }

  bool is_command(const std::string& word) const { return std::ranges::find(names_, word) != names_.end(); }

  int run(std::vector<std::string> arguments) {
    if (arguments.empty()) {
      std::fputs(app_.help().c_str(), stderr);
      if (takes_dropped_files())
        std::fputs("\nOr drop a game's folder or a track's archive on this program.\n", stderr);
      return kWrongUsage;
    }
    if (arguments[0] == "help")
      arguments =
          arguments.size() > 1 ? std::vector<std::string>{arguments[1], "--help"} : std::vector<std::string>{"--help"};
    if (!arguments[0].starts_with('-') && !is_command(arguments[0])) {
      throw UsageError(fmt::format(R"(there is no command "{}"; did you mean "{}"? `paddock --help` lists them)",
                                   arguments[0], nearest_words(arguments[0], names_, 1).front()));
    }
    try {
      std::ranges::reverse(arguments);
      std::ranges::for_each(arguments, guard);
      app_.parse(arguments);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      const auto chosen = app_.get_subcommands();
      throw UsageError(
          fmt::format("{}; see `paddock {}--help`", error.what(), chosen.empty() ? "" : chosen[0]->get_name() + " "));
    }
    set_verbosity(options_.print.quiet, options_.print.verbose);
    const CLI::App& chosen = *app_.get_subcommands().front();
    for (const std::string& flag : flags_without_effect(chosen.get_name(), options_)) {
      if (chosen.count(flag) > 0)
        console().on_message(MessageLevel::warning,
                             fmt::format("{} has no effect on this `{}`", flag, chosen.get_name()));
    }
    const ExitStatus status = run_(options_);
    flush_output();
    return status;
  }

 private:
  using Run = ExitStatus (*)(const Options&);

  CLI::App& command(const std::string& name, const std::string& help, Run function) {
    names_.push_back(name);
    CLI::App* added = app_.add_subcommand(name, help)->callback([this, function] { run_ = function; });
    added->footer("");
    return *added;
  }

  /// For the commands that write changes.
  void changing(CLI::App& app, std::string& changes, bool& allow_losses) {
    app.add_option("INPUT", options_.input.paths, "A game's folder or an archive")
        ->required()
        ->expected(1)
        ->allow_extra_args(false)
        ->type_name("");
    app.add_option("CHANGES", changes, "A folder laid out as `extract` lays out INPUT, or a .pdkmod")
        ->required()
        ->type_name("");
    app.add_flag("--allow-losses", allow_losses,
                 "Write the other edits although some cannot be written, and list those");
    app.add_flag("--json", options_.print.json, "Print JSON");
    modding(app, "More changes, which lie under CHANGES");
    decoding(app);
    running(app);
  }

  void add_open() {
    CLI::App& open =
        command("open", "Open the workbench: browse, take out and mod a game in a browser's window", run_open);
    open.add_option("INPUT", options_.input.paths, "A game's folder or an archive (default: choose it in the page)")
        ->expected(1)
        ->allow_extra_args(false)
        ->type_name("");
    open.add_option("--port", options_.port, "The port on this machine (default: any free one)")
        ->check(CLI::Range(0, 65535).description(""))
        ->type_name("N");
    open.add_flag("--no-browser", options_.without_browser, "Only print the address");
  }

  void add_repack() {
    CLI::App& repack =
        command("repack", "Put changed files back into a game's archives, as new copies of them", run_repack);
    writing(repack, "DIR", "The folder to write the changed archives to");
    repack.add_flag("--loose", options_.repacking.loose,
                    "KartRider: write the whole game as loose files, for datapackOff");
    changing(repack, options_.repacking.changes, options_.repacking.allow_losses);
  }

  void add_mod() {
    CLI::App& mod = command("mod", "Write changes as one file to share, which holds none of the game's data", run_mod);
    writing(mod, "FILE.pdkmod", "The file to write");
    mod.add_option("--title", options_.modding.title, "What to call it (default: the file's name)")->type_name("TEXT");
    changing(mod, options_.modding.changes, options_.modding.allow_losses);
  }

  void modding(CLI::App& app, const std::string& help) {
    repeatable(app, "--mod", "PATH", options_.input.mods, help);
    app.get_option("--mod")->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; });
  }

  void add_diff() {
    CLI::App& diff = command("diff", "Say how two games, archives, packs or scene files differ in meaning", run_diff);
    diff.add_option("INPUT", options_.input.paths, "Two: the original, and then the changed one")
        ->required()
        ->expected(2)
        ->type_name("");
    choosing(diff);
    diff.add_flag("--strict", options_.must_be_same, "End with status 1 if they differ");
    diff.add_flag("--json", options_.print.json, "Print JSON");
    modding(diff, "Lay a folder of changes or a .pdkmod over the second input");
    decoding(diff);
    running(diff);
    diff.get_option("--verbose")->description("List every difference, and the entries that only have other bytes");
  }

  /// The words stand for the enumerators in their order.
  template <class Enum>
  static void choice(CLI::App& app, const std::string& name, Enum& target, const std::vector<std::string>& words,
                     const std::string& help) {
    const auto set = [&target, words](const std::string& word) {
      target = static_cast<Enum>(std::ranges::find(words, word) - words.begin());
    };
    one_of(words, *app.add_option_function<std::string>(name, set, help));
  }

  static void one_of(const std::vector<std::string>& words, CLI::Option& option) {
    option.transform(CLI::IsMember(words, CLI::ignore_case))->option_text(join(words, "|"));
  }

  static void repeatable(CLI::App& app, const std::string& name, const std::string& type,
                         std::vector<std::string>& values, const std::string& help) {
    app.add_option(name, values, help + "; may repeat")->allow_extra_args(false)->option_text(type);
  }

  void running(CLI::App& app) {
    app.add_option("-j,--jobs", options_.input.jobs, "Scenes or entries at a time (default: one to a core)")
        ->check(CLI::Range(1, 256).description(""))
        ->type_name("N");
    app.add_flag("-q,--quiet", options_.print.quiet, "Print only results and errors");
    app.add_flag("-v,--verbose", options_.print.verbose,
                 "Say which file each texture came from, and list everything written");
  }

  void decoding(CLI::App& app) {
    app.add_option("--encoding", options_.input.read.encoding,
                   "The code page of names and text that are not Unicode, such as CP949")
        ->check([](const std::string& page) {
          return is_known_encoding(page) ? "" : "not a code page that this system knows: " + page;
        })
        ->type_name("NAME");
    one_of({"kr", "cn", "tw"}, *app.add_option("--region", options_.input.read.region,
                                               "KartRider: the region whose localised files to prefer"));
  }

  void choosing(CLI::App& app) {
    repeatable(app, "--only", "GLOB", options_.input.only,
               "Only the scenes (in ls, extract and diff, the entries) that match");
    app.add_flag_callback(
        "--all", [this] { options_.input.read.scope = Scope::all; },
        "In a whole game, also its characters, pets, items and effects");
  }

  CLI::App& reading(const std::string& name, const std::string& help, Run function) {
    CLI::App& app = command(name, help, function);
    app.add_option("INPUT", options_.input.paths, "A game's folder, an archive, a loose file or a pack")
        ->required()
        ->type_name("");
    choosing(app);
    app.add_flag("--json", options_.print.json, "Print JSON");
    app.add_option("--rules", options_.input.rules, "A built-in rule set, or a file of your own rules")
        ->type_name("NAME|FILE");
    app.add_option_function<std::string>(
           "--scale", [this](const std::string& text) { set_scale(text); },
           "Multiply lengths by this, not by the format's default")
        ->type_name("N");
    repeatable(app, "--textures", "DIR", options_.input.textures, "Look for textures here first");
    modding(app, "Lay a folder of changes or a .pdkmod over the input");
    decoding(app);
    app.add_option_function<std::string>(
           "--paint", [this](const std::string& text) { options_.input.read.paint = parse_colour(text); },
           "The colour of karts and characters (default: the game's own)")
        ->type_name("RRGGBB");
    choice(app, "--placement", options_.input.read.placement, {"keyframer", "stored"},
           "3DS: follow the keyframer (default), or take the points as stored");
    CLI::Option* route = app.add_option("--route", options_.input.route,
                                        "A centre line of x,y,z points; a scene without gates gets a course along it")
                             ->type_name("FILE.csv");
    app.add_flag("--open", options_.input.route_is_open, "That course ends at the last point, and is no circuit")
        ->needs(route);
    app.add_flag("--rails", options_.input.rails, "Find the lips and bars along which a skater can grind");
    app.add_option("--merge", options_.input.merge, "Join the chosen scenes into one with this id")
        ->type_name("ID")
        ->check([](const std::string& id) { return id.empty() || !is_utf8(id) ? "the id is empty or not UTF-8" : ""; });
    running(app);
    return app;
  }

  CLI::Option* writing(CLI::App& app, const std::string& type, const std::string& help) {
    CLI::Option* output = app.add_option("-o,--output", options_.output.path, help)
                              ->required()
                              ->type_name(type)
                              ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; });
    app.add_flag("--force", options_.output.force, "Replace files that Paddock did not write, and skip nothing");
    return output;
  }

  void nested(CLI::App& app) { app.add_flag("--nested", options_.input.nested, "Open archives inside archives too"); }

  void set_scale(const std::string& text) {
    const double scale = parse_number(text).value_or(0);
    if (scale < 1e-6 || scale > 1e6)
      throw CLI::ValidationError("--scale", "expected a number from 0.000001 to 1000000, such as 0.01");
    options_.input.scale = static_cast<float>(scale);
  }

  CLI::App app_{"Paddock reads your own copy of an old game and says what every face is.", "paddock"};
  Options options_;
  std::vector<std::string> names_;
  Run run_ = nullptr;
};

}  // namespace

int run_command_line(const std::vector<std::string>& arguments) {
  Parser parser;
  const auto exists = [](const std::string& path) {
    std::error_code error;
    return fs::exists(to_path(path), error);
  };
  const bool is_drop = takes_dropped_files() && !arguments.empty() && !parser.is_command(arguments[0]) &&
                       std::ranges::all_of(arguments, exists);
  const bool is_double_click = arguments.empty() && owns_its_console();
  int status = kFailed;
  try {
    status =
        is_drop ? run_dropped(arguments) : parser.run(is_double_click ? std::vector<std::string>{"open"} : arguments);
  } catch (const UsageError& error) {
    log_error(error.what());
    status = kWrongUsage;
  } catch (const std::exception& error) {
    log_error(describe(error));
  }
  // The window would close before it could be read.
  if (is_drop || (is_double_click && status != kDone)) {
    std::fputs("\nPress Enter to close.\n", stderr);
    std::getchar();
  }
  return status;
}

}  // namespace paddock
