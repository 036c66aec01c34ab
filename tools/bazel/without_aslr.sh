#!/usr/bin/env bash
# Usage: without_aslr.sh PROGRAM ARGUMENT...
# The sanitizers of g++ 12 crash at start-up on kernels that randomise more than 28 address bits, as
# recent Ubuntu's do. Containers may forbid turning that off, and the program then runs as it is.
if setarch --addr-no-randomize true 2>/dev/null; then
  exec setarch --addr-no-randomize "$@"
fi
exec "$@"
