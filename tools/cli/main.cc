#include "cli/command_line.h"
#include "system/process.h"

int main(int argc, char** argv) { return paddock::run_command_line(paddock::start_process(argc, argv)); }
