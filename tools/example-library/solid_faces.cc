// Prints a line for each scene of a game: its id, and the number of its collision faces.
#include <paddock/api.h>

#include <iostream>

#include "printable.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: solid-faces INPUT\n";
    return 2;
  }
  std::vector<paddock::Error> failures;
  std::size_t counted = 0;
  try {
    const paddock::api::Input input(argv[1]);
    for (const std::string& id : input.scene_ids()) {
      // One damaged scene need not stop the others.
      try {
        const paddock::api::Census census = input.load(id).census();
        std::cout << printable(id) << ' ' << census.collision_faces << '\n';
        ++counted;
      } catch (const paddock::Error& error) {
        failures.push_back(error);
      }
    }
    for (const paddock::Error& error : input.failures()) failures.push_back(error);
  } catch (const paddock::Error& error) {
    failures.push_back(error);
  }
  for (const paddock::Error& error : failures) std::cerr << "error: " << printable(error.what()) << '\n';
  if (!std::cout.flush()) return 1;
  return failures.empty() ? 0 : counted > 0 ? 3 : 1;
}
