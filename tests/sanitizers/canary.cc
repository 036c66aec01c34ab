// Commits the bug that its argument names, and exits with 0 unless a sanitizer objects.

#include <atomic>
#include <climits>
#include <cstring>
#include <thread>

namespace {

// Volatile, so that the compiler neither warns of the bugs nor removes them.
volatile int number = 1;
int* volatile pointer = nullptr;

void OverflowHeap() {
  pointer = new int[1];
  number = pointer[number];
  delete[] pointer;
}

void OverflowInteger() { number = number + INT_MAX; }

// Many blocks, since a stale copy of a pointer can hide the last one.
void Leak() {
  for (int i = 0; i < 100; ++i) pointer = new int;
}

// ThreadSanitizer can miss two writes at the same instant. A relaxed flag parts them in time
// without ordering them.
void Race() {
  std::atomic<bool> written = false;
  const std::jthread other([&] {
    number = 2;
    written.store(true, std::memory_order_relaxed);
  });
  while (!written.load(std::memory_order_relaxed)) std::this_thread::yield();
  number = 3;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  if (std::strcmp(argv[1], "heap") == 0) OverflowHeap();
  if (std::strcmp(argv[1], "integer") == 0) OverflowInteger();
  if (std::strcmp(argv[1], "leak") == 0) Leak();
  if (std::strcmp(argv[1], "race") == 0) Race();
  return 0;
}
