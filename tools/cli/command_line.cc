// The only file that includes CLI11, which is slow to compile.

#include "clrig/tools/cli/command_line.h"

#include <iostream>
#include <memory>
#include <string_view>

#include <CLI/CLI.hpp>

namespace clrig::internal::cli {
namespace {

constexpr const char* kExitStatuses =
    "Exit status: 0 clean; 1 an error finding or a failed case; 2 wrong usage or unreadable "
    "input;\n"
    "3 clrig itself failed.";

// CLI11's own lists would take a word such as "[a,b]" apart. Expecting more words than can come
// gathers them all as they are.
CLI::Option* AddList(const Option& option, CLI::App& command) {
  constexpr int kMoreThanCanCome = 1 << 24;
  std::vector<std::string>* values = std::get<std::vector<std::string>*>(option.target);
  const auto store = [values](const CLI::results_t& given) {
    *values = given;
    return true;
  };
  CLI::Option* added = command.add_option(option.name, store, option.help);
  if (added->get_positional()) added->expected(kMoreThanCanCome)->option_text("...");
  return added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() { label("SUBCOMMAND", "VERB"); }

  std::string make_option_usage(const CLI::Option* option) const override {
    if (option->get_expected_min() <= 1) return Formatter::make_option_usage(option);
    const std::string list = option->get_name() + "...";
    return option->get_required() ? list : "[" + list + "]";
  }
};

void AddOption(const Option& option, CLI::App& command) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    command.add_flag(option.name, **flag, option.help);
    return;
  }
  CLI::Option* added = nullptr;
  if (std::string* const* value = std::get_if<std::string*>(&option.target)) {
    added = command.add_option(option.name, **value, option.help)->default_str(**value);
  } else {
    added = AddList(option, command);
  }
  added->type_name(option.value_name)->required(option.required);
  // CLI11 would take the next option for a value that was left out.
  if (!added->get_positional()) {
    added->check([](const std::string& value) {
      return value.starts_with("--") ? "needs a value, not the option " + value : "";
    });
  }
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
}

// `clrig help run` means `clrig run --help`.
std::vector<const char*> WithHelpAsAnOption(std::vector<const char*> words) {
  if (words.size() < 2 || std::string_view(words[1]) != "help") return words;
  if (words.size() == 2) return {words[0], "--help"};
  return {words[0], words[2], "--help"};
}

}  // namespace

Verb* ParseCommandLine(const Verbs& verbs, int argc, const char* const* argv) {
  CLI::App app("A test rig for OpenCL host code and kernels.", "clrig");
  app.footer(kExitStatuses)->require_subcommand(0, 1);
  app.formatter(std::make_shared<HelpFormatter>());
  app.set_version_flag("--version", "clrig " CLRIG_VERSION, "Print the version and exit");
  Verb* chosen = nullptr;
  std::string names;
  for (const std::unique_ptr<Verb>& verb : verbs) {
    const Usage usage = verb->Declare();
    CLI::App* command = app.add_subcommand(usage.name, usage.summary)->group("Verbs");
    command->footer("Example:\n  " + usage.example + "\n\n" + kExitStatuses +
                    (usage.passes_status_on
                         ? " A program that fails with no finding passes its own status on."
                         : ""));
    command->positionals_at_end(usage.runs_a_program);
    command->callback([&chosen, &verb] { chosen = verb.get(); });
    for (const Option& option : usage.options) AddOption(option, *command);
    names += (names.empty() ? "" : ", ") + usage.name;
  }

  const std::vector<const char*> words = WithHelpAsAnOption({argv, argv + argc});
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::CallForVersion& version) {
    std::cout << version.what() << '\n';
    return nullptr;
  } catch (const CLI::CallForHelp&) {
    if (!app.get_subcommands().empty() || words[1][0] == '-') {
      std::cout << app.help();
      return nullptr;
    }
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> named = app.get_subcommands();
    if (!named.empty()) {
      throw UsageError(std::string(error.what()) + "; see clrig " + named.front()->get_name() +
                       " --help");
    }
  }
  if (chosen == nullptr) {
    const std::string cause =
        argc > 1 ? '"' + std::string(words[1]) + "\" is not a verb" : "name a verb";
    throw UsageError(cause + "; the verbs are " + names + "; see clrig --help");
  }
  return chosen;
}

}  // namespace clrig::internal::cli
